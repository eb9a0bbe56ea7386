//! Network addresses as people write them. One with no host is on loopback.

use std::fmt;
use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result, ensure};
use plylab_common::text::parse_whole;

const LOOPBACK: &str = "127.0.0.1";
const REGISTRY_PORT: u16 = 1099;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

impl Address {
    /// `HOST:PORT`, `[IPV6]:PORT`, or a port alone.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim().trim_start_matches("tcp://").trim_end_matches('/');
        Self::with_default_port(text, None)
    }

    pub fn any_loopback_port() -> Self {
        Self { host: LOOPBACK.into(), port: 0 }
    }

    fn with_default_port(text: &str, usual: Option<u16>) -> Result<Self> {
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !text.ends_with(']') => (host, Some(port)),
            _ if text.parse::<u64>().is_ok() => ("", Some(text)),
            _ => (text, None),
        };
        let port = port.map(|port| parse_whole("a port", port, 0..=u16::MAX)).transpose()?;
        let port =
            port.or(usual).with_context(|| format!("`{text}` needs a port, as in {text}:7000"))?;
        let host = host.trim_matches(['[', ']']);
        Ok(Self { host: if host.is_empty() { LOOPBACK } else { host }.into(), port })
    }

    pub fn look_up(&self) -> Result<Vec<SocketAddr>> {
        let places = (self.host.as_str(), self.port).to_socket_addrs();
        Ok(places.with_context(|| format!("cannot look up {}", self.host))?.collect())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// A name in an RMI registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RmiAddress {
    pub registry: Address,
    pub name: String,
}

impl RmiAddress {
    /// `[HOST[:PORT]/]NAME`.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim().trim_start_matches("rmi://");
        let (registry, name) = text.split_once('/').unwrap_or(("", text));
        ensure!(
            !name.is_empty() && !name.contains(':'),
            "`{text}` needs the name that the bot is registered by, as in localhost/first"
        );
        let registry = Address::with_default_port(registry, Some(REGISTRY_PORT))?;
        ensure!(registry.port != 0, "a registry's port cannot be 0");
        Ok(Self { registry, name: name.into() })
    }

    /// What follows `rmi://` in a player, where a word alone would be a host.
    pub fn parse_with_host(text: &str) -> Result<Self> {
        ensure!(text.contains('/'), "it needs a host and a name, as in rmi://localhost/first");
        Self::parse(text)
    }
}

impl fmt::Display for RmiAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rmi://{}/{}", self.registry, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_without_a_host_is_on_loopback() {
        let tcp = |text| Address::parse(text).unwrap().to_string();
        assert_eq!(["7000", ":7000", "tcp://127.0.0.1:7000/"].map(tcp), ["127.0.0.1:7000"; 3]);
        assert_eq!(["[::1]:7", "lab3:7"].map(tcp), ["[::1]:7", "lab3:7"]);
        let rmi = |text| RmiAddress::parse(text).unwrap().to_string();
        assert_eq!(["first", ":1099/first"].map(rmi), ["rmi://127.0.0.1:1099/first"; 2]);
        assert_eq!(["[::1]/a", "lab3:7/a"].map(rmi), ["rmi://[::1]:1099/a", "rmi://lab3:7/a"]);
    }

    #[test]
    fn what_is_missing_is_named() {
        for (error, cause) in [
            (Address::parse("lab3").err(), "as in lab3:7000"),
            (Address::parse("lab3:70000").err(), "from 0 to 65,535"),
            (RmiAddress::parse("lab3:1099").err(), "needs the name"),
            (RmiAddress::parse("lab3/").err(), "needs the name"),
            (RmiAddress::parse_with_host("lab3").err(), "a host and a name"),
        ] {
            assert!(error.unwrap().to_string().contains(cause), "{cause}");
        }
    }
}

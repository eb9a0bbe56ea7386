//! One of our own players, served as a Java bot in an RMI registry.

use std::sync::Arc;
use std::thread;

use anyhow::{Result, bail};
use plylab_engine::search::Interrupt;

use super::connection::Connection;
use super::java::{BRIDGE, Bridge};
use super::protocol::RefereeMessage;
use super::{Address, BotServer, RmiAddress, ServedPlayer};
use crate::lines::{Clock, ReadError};

impl Bridge {
    /// Registers a Java bot at `address` that takes its moves from `served`, through a loopback port.
    pub fn register(
        self: Arc<Self>,
        served: Arc<ServedPlayer>,
        address: &RmiAddress,
        interrupt: &Interrupt,
    ) -> Result<Registration> {
        let server = BotServer::bind(&Address::any_loopback_port())?;
        let (source, time) = (server.address()?, served.assumed_time());
        let mut command = self.command("plylab.Server", address)?;
        command.args([source.host, source.port.to_string(), time.as_millis().to_string()]);
        command.arg(RefereeMessage::Hello(served.rules).to_string());
        thread::Builder::new().spawn(move || server.serve(&served))?;
        let (connection, remark) = Connection::when_ready(&command, BRIDGE, interrupt)?;
        Ok(Registration { connection, remark, _bridge: self })
    }
}

/// A name in a registry, which is given up when this is dropped.
pub struct Registration {
    connection: Connection,
    /// Whether the registry was running or had to be started.
    pub remark: String,
    _bridge: Arc<Bridge>,
}

impl Registration {
    /// Returns when interrupted, or with an error if the bridge stops first. `notify` hears of any
    /// change in the registry.
    pub fn hold(&mut self, interrupt: &Interrupt, notify: fn(&str)) -> Result<()> {
        loop {
            match self.connection.lines.next(&Clock::start(None), interrupt) {
                Err(ReadError::Interrupted) => return Ok(()),
                Err(ReadError::Closed) => bail!(self.connection.why_it_stopped(BRIDGE)),
                Ok(ref line) if let Some(note) = line.text.strip_prefix("note ") => notify(note),
                _ => {}
            }
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.connection.hang_up();
    }
}

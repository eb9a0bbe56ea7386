//! The `key=value` settings of a player.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::limits;
use crate::script::Number;
use crate::search::{Algorithm, Limits};
use crate::text::{did_you_mean, format_duration, parse_duration, parse_switch, parse_whole};

/// A length of time, written with its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time(pub Duration);

/// The clock: a move that takes longer forfeits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeout(pub Option<Duration>);

impl FromStr for Timeout {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let free = text.trim().eq_ignore_ascii_case("none");
        Ok(Self(if free { None } else { Some(parse_duration(text)?) }))
    }
}

impl fmt::Display for Timeout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map_or_else(|| "none".into(), format_duration))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format_duration(self.0))
    }
}

impl Serialize for Timeout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Keys {
    #[serde(skip)]
    pub name: Option<String>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Time>,
    pub timeout: Option<Timeout>,
    pub width: Option<u32>,
    pub algorithm: Option<Algorithm>,
    pub quiescence: Option<bool>,
    pub shuffle: Option<bool>,
    /// A term to switch off.
    pub without: Option<String>,
    #[serde(skip)]
    pub trace: Option<PathBuf>,
    /// Script parameters, whose names and types only the script can check.
    #[serde(skip)]
    pub parameters: BTreeMap<String, Number>,
}

impl Keys {
    /// Every other key names a script parameter.
    pub const NAMES: [&str; 11] = [
        "name",
        "depth",
        "nodes",
        "time",
        "timeout",
        "width",
        "algorithm",
        "quiescence",
        "shuffle",
        "trace",
        "without",
    ];

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let (key, value) = (key.trim(), value.trim());
        ensure!(!value.is_empty(), "`{key}` has no value");
        let within = || format!("bad {key}");
        match key {
            "name" => self.name = Some(checked_name(value)?),
            "depth" => self.depth = Some(parse_whole("depth", value, 1..=limits::DEPTH)?),
            "nodes" => self.nodes = Some(parse_whole("nodes", value, 1..=limits::NODES)?),
            "time" => self.time = Some(Time(parse_duration(value).with_context(within)?)),
            "timeout" => self.timeout = Some(value.parse::<Timeout>().with_context(within)?),
            "width" => self.width = Some(parse_whole("width", value, 1..=u32::MAX)?),
            "algorithm" => self.algorithm = Some(value.parse::<Algorithm>().with_context(within)?),
            "quiescence" => self.quiescence = Some(parse_switch(value).with_context(within)?),
            "shuffle" => self.shuffle = Some(parse_switch(value).with_context(within)?),
            "without" => self.without = Some(value.into()),
            "trace" => self.trace = Some(value.into()),
            _ => self.set_parameter(key, value)?,
        }
        Ok(())
    }

    pub fn set_parameter(&mut self, name: &str, value: &str) -> Result<()> {
        let Ok(number) = value.replace('_', "").parse() else {
            let hint = did_you_mean(name, Self::NAMES);
            bail!(
                "`{name}` is not a player key, and a parameter needs a number, not `{value}`{hint}"
            );
        };
        self.parameters.insert(name.into(), number);
        Ok(())
    }

    pub fn limits(&self) -> Limits {
        Limits { depth: self.depth, nodes: self.nodes, time: self.time.map(|time| time.0) }
    }

    /// The timeout, unless it is unset or `none`.
    pub fn clock(&self) -> Option<Duration> {
        self.timeout.and_then(|timeout| timeout.0)
    }

    pub fn has_limit(&self) -> bool {
        self.limits() != Limits::default()
    }

    /// These keys over those set for all players. A limit of one's own shuts out the others.
    pub fn inherit(&self, common: &Self) -> Self {
        let limited = if self.has_limit() { self } else { common };
        Self {
            name: self.name.clone(),
            depth: limited.depth,
            nodes: limited.nodes,
            time: limited.time,
            timeout: self.timeout.or(common.timeout),
            width: self.width.or(common.width),
            algorithm: self.algorithm.or(common.algorithm),
            quiescence: self.quiescence.or(common.quiescence),
            shuffle: self.shuffle.or(common.shuffle),
            without: self.without.clone().or_else(|| common.without.clone()),
            trace: self.trace.clone().or_else(|| common.trace.clone()),
            parameters: common
                .parameters
                .clone()
                .into_iter()
                .chain(self.parameters.clone())
                .collect(),
        }
    }

    /// The keys that are set and bear on play, without the parameters.
    pub fn to_json(&self) -> Map<String, Value> {
        let Ok(Value::Object(mut keys)) = serde_json::to_value(self) else { return Map::new() };
        keys.retain(|_, value| !value.is_null());
        keys
    }

    /// `depth=8`, `KING=3` and so on: those of [`Self::to_json`], then the parameters.
    pub fn words(&self) -> Vec<String> {
        let plain = |value: Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let keys = self.to_json().into_iter().map(|(key, value)| (key, plain(value)));
        let parameters =
            self.parameters.iter().map(|(name, value)| (name.clone(), value.to_string()));
        keys.chain(parameters).map(|(key, value)| format!("{key}={value}")).collect()
    }
}

fn checked_name(name: &str) -> Result<String> {
    let most = limits::NAME_CHARS;
    ensure!(name.chars().count() <= most, "a name can have at most {most} characters");
    Ok(name.into())
}

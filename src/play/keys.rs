//! The `key=value` settings of a player, as they were asked for.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{
    choices, did_you_mean, format_duration, parse_duration, parse_switch, parse_whole,
};
use plylab_engine::mcts::MctsLimits;
use plylab_engine::search::{Algorithm, Limits};
use plylab_script::{Number, Script, is_reserved_key};
use serde::{Deserialize, Serialize};

use super::{Pacing, TimeControl};
use crate::bots::is_class_name;
use crate::confine::Memory;

choices! {
    /// What happens when a call of a script fails.
    pub enum OnError {
        Forfeit = "forfeit",
        /// The example heuristic gives the value, as in the Java course's program.
        Example = "example",
    }
}

/// A length of time, written with its unit, or `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Time(pub Option<Duration>);

impl TryFrom<String> for Time {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let free = text.eq_ignore_ascii_case("none");
        Ok(Self(if free { None } else { Some(parse_duration(&text)?) }))
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.0.map_or_else(|| "none".into(), format_duration)
    }
}

/// A game clock, such as `1m+1s`, or `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ClockKey(pub Option<TimeControl>);

impl TryFrom<String> for ClockKey {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        Ok(Self(if text.eq_ignore_ascii_case("none") { None } else { Some(text.parse()?) }))
    }
}

impl From<ClockKey> for String {
    fn from(clock: ClockKey) -> Self {
        clock.0.map_or_else(|| "none".into(), |control| control.to_string())
    }
}

/// Any may be unset; [`super::Config`] settles them. A record holds those that bear on play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys {
    #[serde(skip)]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
    /// A move that takes longer forfeits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Time>,
    /// The time for the whole game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<ClockKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pacing: Option<Pacing>,
    /// The random games that `mcts` plays for each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playouts: Option<u32>,
    /// The constant in the UCB1 rule of `mcts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exploration: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub algorithm: Option<Algorithm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiescence: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shuffle: Option<bool>,
    /// The pieces up to which the endgame tables are used. It is checked on loading, since a
    /// script may have a parameter of this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endgames: Option<Number>,
    /// A term to switch off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_error: Option<OnError>,
    /// Which of a Java project's classes plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// The course's own classes, which a Java bot may use.
    #[serde(skip)]
    pub classpath: Vec<PathBuf>,
    /// The most that a program may take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Memory>,
    #[serde(skip)]
    pub trace: Option<PathBuf>,
    /// Script parameters, whose names and types only the script can check.
    #[serde(skip)]
    pub parameters: BTreeMap<String, Number>,
}

impl Keys {
    /// Every other key names a script parameter.
    pub const NAMES: [&str; 20] = [
        "name",
        "depth",
        "nodes",
        "time",
        "timeout",
        "clock",
        "pacing",
        "playouts",
        "exploration",
        "width",
        "algorithm",
        "quiescence",
        "shuffle",
        "endgames",
        "trace",
        "without",
        "on_error",
        "memory",
        "class",
        "classpath",
    ];

    /// The keys that no script has any use for.
    const OF_MCTS: [&str; 2] = ["playouts", "exploration"];

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let (key, value) = (key.trim(), value.trim());
        match self.set_key(key, value) {
            // A number that the key cannot take may be meant for a script's own parameter.
            Err(error) if !is_reserved_key(key) => self.set_parameter(key, value).or(Err(error)),
            result => result,
        }
    }

    /// As [`Self::set`], where a key's name cannot mean a parameter, as it cannot for all players.
    pub fn set_key(&mut self, key: &str, value: &str) -> Result<()> {
        let value = value.trim();
        ensure!(!value.is_empty(), "`{key}` has no value");
        let within = || format!("bad {key}");
        match key {
            "name" => self.name = Some(checked_name(value)?),
            "depth" => self.depth = Some(parse_whole("depth", value, 1..=limits::DEPTH)?),
            "nodes" => self.nodes = Some(parse_whole("nodes", value, 1..=limits::NODES)?),
            "time" => self.time = Some(Time(Some(parse_duration(value).with_context(within)?))),
            "timeout" => {
                self.timeout = Some(Time::try_from(value.to_owned()).with_context(within)?)
            }
            "clock" => {
                self.clock = Some(ClockKey::try_from(value.to_owned()).with_context(within)?)
            }
            "pacing" => self.pacing = Some(value.parse::<Pacing>().with_context(within)?),
            "playouts" => {
                self.playouts = Some(parse_whole("playouts", value, 1..=limits::PLAYOUTS)?)
            }
            "exploration" => self.exploration = Some(checked_exploration(value)?),
            "width" => self.width = Some(parse_whole("width", value, 1..=u32::MAX)?),
            "algorithm" => self.algorithm = Some(value.parse::<Algorithm>().with_context(within)?),
            "quiescence" => self.quiescence = Some(parse_switch(value).with_context(within)?),
            "shuffle" => self.shuffle = Some(parse_switch(value).with_context(within)?),
            "endgames" => {
                let why = || format!("endgames must be a number of pieces, not `{value}`");
                self.endgames = Some(value.replace('_', "").parse().ok().with_context(why)?);
            }
            "without" => self.without = Some(value.into()),
            "on_error" => self.on_error = Some(value.parse::<OnError>().with_context(within)?),
            "class" => self.class = Some(checked_class(value)?),
            "classpath" => {
                ensure!(value.parse::<Number>().is_err(), "classpath must be folders or jars");
                self.classpath = env::split_paths(value).collect();
            }
            "memory" => self.memory = Some(value.parse()?),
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

    /// A key that is not reserved goes to the script's own parameter of that name, if it has one.
    pub fn for_script(&self, script: &Script) -> Self {
        let mut keys = self.clone();
        let may_yield = |key: &&str| !is_reserved_key(key) && !self.parameters.contains_key(*key);
        for key in Self::NAMES.into_iter().filter(may_yield) {
            let number = self.get(key).and_then(|value| value.parse().ok());
            let is_parameter = script.parameter(key).is_some() || Self::OF_MCTS.contains(&key);
            if let Some(number) = number.filter(|_| is_parameter) {
                keys.unset(key);
                keys.parameters.insert(key.into(), number);
            }
        }
        keys
    }

    /// Why a key's name was taken for a parameter, when the player turns out to have no such one.
    pub(super) fn why_not_a_key(name: &str, value: Number) -> Option<String> {
        Self::NAMES.contains(&name).then(|| {
            match Self::default().set_key(name, &value.to_string()) {
                Err(error) => format!("{error:#}"),
                Ok(()) if Self::OF_MCTS.contains(&name) => {
                    format!("`{name}` is a key of `mcts`, and no parameter of this player")
                }
                Ok(()) => format!("`{name}` is a player key, and no parameter of this player"),
            }
        })
    }

    /// For each key that takes a number and is not reserved.
    fn unset(&mut self, key: &str) {
        match key {
            "endgames" => self.endgames = None,
            "playouts" => self.playouts = None,
            "exploration" => self.exploration = None,
            _ => unreachable!("`{key}` takes no number, or is reserved"),
        }
    }

    pub fn limits(&self) -> Limits {
        Limits { depth: self.depth, nodes: self.nodes, time: self.time.and_then(|time| time.0) }
    }

    /// The limits of `mcts`: its own if it has any, and otherwise those of `common`.
    pub(super) fn mcts_limits(&self, common: &Self) -> MctsLimits {
        let limited = if self.has_limit() || self.playouts.is_some() { self } else { common };
        MctsLimits { playouts: limited.playouts, time: limited.limits().time }
    }

    /// The timeout, unless it is unset or `none`.
    pub fn move_timeout(&self) -> Option<Duration> {
        self.timeout.and_then(|timeout| timeout.0)
    }

    /// The clock, unless it is unset or `none`.
    pub fn time_control(&self) -> Option<TimeControl> {
        self.clock.and_then(|clock| clock.0)
    }

    /// Whether it has a `time`, a `timeout` or a `clock`, even if that is `none`, as a bot's may be.
    pub fn is_timed(&self) -> bool {
        self.time.is_some() || self.timeout.is_some() || self.clock.is_some()
    }

    /// Whether a player is told how far to search. If so it does not hurry, and may lose on time.
    pub fn has_fixed_work(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.playouts.is_some()
    }

    /// Whether a script is told when to stop searching.
    pub fn has_limit(&self) -> bool {
        self.limits() != Limits::default() || self.time_control().is_some()
    }

    /// These keys over those set for all players. A limit of one's own shuts out the others,
    /// apart from the timeout and the clock, which are rules of the game.
    pub fn inherit(&self, common: &Self) -> Self {
        let limited = if self.has_limit() { self } else { common };
        Self {
            name: self.name.clone(),
            depth: limited.depth,
            nodes: limited.nodes,
            time: limited.time,
            timeout: self.timeout.or(common.timeout),
            clock: self.clock.or(common.clock),
            pacing: self.pacing.or(common.pacing),
            playouts: self.playouts.or(common.playouts),
            exploration: self.exploration.or(common.exploration),
            width: self.width.or(common.width),
            algorithm: self.algorithm.or(common.algorithm),
            quiescence: self.quiescence.or(common.quiescence),
            shuffle: self.shuffle.or(common.shuffle),
            endgames: self.endgames.or(common.endgames),
            without: self.without.clone().or_else(|| common.without.clone()),
            on_error: self.on_error.or(common.on_error),
            class: self.class.clone().or_else(|| common.class.clone()),
            classpath: [&self.classpath[..], &common.classpath].concat(),
            memory: self.memory.or(common.memory),
            trace: self.trace.clone().or_else(|| common.trace.clone()),
            parameters: common
                .parameters
                .clone()
                .into_iter()
                .chain(self.parameters.clone())
                .collect(),
        }
    }

    /// The keys that are set and bear on play, then the parameters, in their usual spelling.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, String)> {
        let keys = [
            ("depth", self.depth.map(|depth| depth.to_string())),
            ("nodes", self.nodes.map(|nodes| nodes.to_string())),
            ("time", self.time.map(Into::into)),
            ("timeout", self.timeout.map(Into::into)),
            ("clock", self.clock.map(Into::into)),
            ("pacing", self.pacing.map(|pacing| pacing.to_string())),
            ("playouts", self.playouts.map(|playouts| playouts.to_string())),
            ("exploration", self.exploration.map(|constant| constant.to_string())),
            ("width", self.width.map(|width| width.to_string())),
            ("algorithm", self.algorithm.map(|algorithm| algorithm.to_string())),
            ("quiescence", self.quiescence.map(|on| on.to_string())),
            ("shuffle", self.shuffle.map(|on| on.to_string())),
            ("endgames", self.endgames.map(|pieces| pieces.to_string())),
            ("without", self.without.clone()),
            ("on_error", self.on_error.map(|on_error| on_error.to_string())),
            ("memory", self.memory.map(Into::into)),
            ("class", self.class.clone()),
        ];
        let parameters = self.parameters.iter().map(|(name, value)| (&**name, value.to_string()));
        keys.into_iter().filter_map(|(key, value)| Some((key, value?))).chain(parameters)
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.pairs().find(|&(name, _)| name == key).map(|(_, value)| value)
    }

    /// `depth=8`, `KING=3` and so on.
    pub fn words(&self) -> Vec<String> {
        self.pairs().map(|(key, value)| format!("{key}={value}")).collect()
    }
}

fn checked_exploration(value: &str) -> Result<Number> {
    let most = limits::EXPLORATION;
    let number = value.parse().ok().filter(|it: &Number| (0.0..=most).contains(&it.as_f64()));
    number.with_context(|| format!("exploration must be a number from 0 to {most}, not `{value}`"))
}

fn checked_name(name: &str) -> Result<String> {
    let most = limits::NAME_CHARS;
    ensure!(name.chars().count() <= most, "a name can have at most {most} characters");
    Ok(name.into())
}

fn checked_class(name: &str) -> Result<String> {
    ensure!(is_class_name(name), "`{name}` is not the name of a Java class");
    Ok(name.into())
}

#[test]
fn a_key_yields_to_a_scripts_own_parameter_unless_it_is_reserved() {
    let script = |constant: &str| {
        let text = format!("const {constant} = 1; fn evaluatePosition(board) {{ 0 }}");
        Script::load(plylab_script::Source::new("test.rhai", &text), &Default::default()).unwrap()
    };
    for key in Keys::NAMES {
        let mut keys = Keys::default();
        if keys.set(key, "3").is_err() {
            assert!(is_reserved_key(key), "{key}");
            continue;
        }
        let mut yielded = Keys::default();
        yielded.set_parameter(key, "3").unwrap();
        let wanted = if is_reserved_key(key) { &keys } else { &yielded };
        assert_eq!(&keys.for_script(&script(key)), wanted, "{key}");
        let otherwise = if Keys::OF_MCTS.contains(&key) { &yielded } else { &keys };
        assert_eq!(&keys.for_script(&script("OTHER")), otherwise, "{key}");
    }
}

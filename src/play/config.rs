//! A player's settings, with inherited keys and defaults filled in.

use std::path::PathBuf;
use std::time::Duration;

use plylab_engine::endgames::USUAL_PIECES;
use plylab_engine::search::{Algorithm, SearchSettings};
use plylab_script::is_java;

use super::keys::Time;
use super::remote::DEFAULT_TIME;
use super::{Keys, OnError, PlayerSpec, Searcher, Who};

const DEFAULT_DEPTH: u32 = 6;

/// Where games are played, which decides the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Venue {
    /// Scripts search to a fixed depth, off the clock.
    Lab,
    /// Everyone but people is on the clock, and scripts use all of it.
    Referee,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// For a bot, only the time counts.
    pub search: SearchSettings,
    /// A move that takes longer forfeits.
    pub timeout: Option<Duration>,
    pub trace: Option<PathBuf>,
    /// What a record says of the player: the keys that apply to it, with its limits filled in.
    pub stated: Keys,
}

impl Config {
    /// `common` holds the keys set for all players.
    pub fn resolve(spec: &PlayerSpec, common: &Keys, venue: Venue) -> Self {
        let mut asked = Keys { name: None, ..spec.keys.inherit(common) };
        let class = asked.class.take();
        let clocked = spec.who.is_bot() || venue == Venue::Referee;
        let clock = asked.timeout.map_or(clocked.then_some(DEFAULT_TIME), |timeout| timeout.0);
        let memory = asked.memory.filter(|_| spec.who.is_bot() && !spec.who.is_address());
        let mut stated = match spec.who {
            Who::Human => Keys { timeout: spec.keys.timeout, ..Keys::default() },
            Who::Random | Who::NoEntry { .. } => Keys::default(),
            Who::Perfect => {
                // `--endgames` for all players may give it larger tables, but never smaller ones.
                let more = common.endgames.filter(|pieces| pieces.as_f64() > USUAL_PIECES.into());
                Keys { endgames: spec.keys.endgames.or(more), ..Keys::default() }
            }
            Who::Python { .. } | Who::Java(_) | Who::Tcp(_) | Who::Rmi(_) | Who::Exec { .. } => {
                Keys { time: asked.time, timeout: Some(Time(clock)), ..Keys::default() }
            }
            Who::File(ref path) if is_java(path) => {
                let on_error = asked.on_error.or(Some(OnError::Example));
                with_limits(Keys { on_error, ..asked }, clock, venue)
            }
            Who::File(_) | Who::Shipped(_) => with_limits(asked, clock, venue),
        };
        stated.class = class.filter(|_| matches!(spec.who, Who::Java(_)));
        stated.memory = memory;
        let search = search_settings(&stated);
        Self { search, timeout: stated.clock(), trace: stated.trace.take(), stated }
    }
}

fn with_limits(mut keys: Keys, clock: Option<Duration>, venue: Venue) -> Keys {
    // A player with no fixed depth or node count stops early enough to stay within the clock.
    let safe = clock.filter(|_| keys.depth.is_none() && keys.nodes.is_none());
    if !keys.has_limit() && (venue == Venue::Lab || clock.is_none()) {
        keys.depth = Some(DEFAULT_DEPTH);
    }
    let time = keys.limits().time.into_iter().chain(safe.map(Searcher::time_within)).min();
    let stated = |time: Option<Duration>| time.map(|time| Time(Some(time)));
    Keys { time: stated(time), timeout: stated(clock), ..keys }
}

fn search_settings(keys: &Keys) -> SearchSettings {
    let usual = SearchSettings::new(keys.limits());
    let readable = keys.trace.is_some().then_some(Algorithm::AlphaBeta);
    SearchSettings {
        algorithm: keys.algorithm.or(readable).unwrap_or(usual.algorithm),
        width: keys.width.map(|width| width as usize),
        quiescence: keys.quiescence.unwrap_or(usual.quiescence),
        shuffle: keys.shuffle.unwrap_or(usual.shuffle),
        ..usual
    }
}

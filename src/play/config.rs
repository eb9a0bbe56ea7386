//! A player's settings, with inherited keys and defaults filled in.

use std::path::PathBuf;
use std::time::Duration;

use plylab_engine::endgames::USUAL_PIECES;
use plylab_engine::search::{Algorithm, SearchSettings};
use plylab_script::{Number, is_java};

use super::keys::{ClockKey, Time};
use super::remote::DEFAULT_TIME;
use super::{Keys, OnError, PlayerSpec, Searcher, TimeManager, Who};

const DEFAULT_DEPTH: u32 = 6;
const DEFAULT_PLAYOUTS: u32 = 1_000;
/// Half of the √2 that the theory of UCB1 gives. In a short search, exploring less plays better.
const DEFAULT_EXPLORATION: f64 = 0.7;

/// Where games are played, which decides the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Venue {
    /// Scripts search to a fixed depth, with no timeout.
    Lab,
    /// Everyone but people has a timeout, and scripts use all of it.
    Referee,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// For a bot or `mcts`, only the time counts. If a clock paces the search, it is a usual move's.
    pub search: SearchSettings,
    /// A move that takes longer forfeits.
    pub timeout: Option<Duration>,
    pub trace: Option<PathBuf>,
    /// Only for a Java bot.
    pub classpath: Vec<PathBuf>,
    /// What a record says of the player: the keys that apply to it, with its limits filled in.
    pub stated: Keys,
}

impl Config {
    /// `common` holds the keys set for all players.
    pub fn resolve(spec: &PlayerSpec, common: &Keys, venue: Venue) -> Self {
        let mut asked = Keys { name: None, ..spec.keys.inherit(common) };
        let (class, classpath) = (asked.class.take(), std::mem::take(&mut asked.classpath));
        let clock = asked.clock.filter(|clock| *clock != ClockKey(None));
        asked.clock = clock;
        let needs_timeout = (spec.who.is_bot() || venue == Venue::Referee) && clock.is_none();
        let timeout = asked.timeout.map_or(needs_timeout.then_some(DEFAULT_TIME), |given| given.0);
        let memory = asked.memory.filter(|_| spec.who.is_bot() && !spec.who.is_address());
        let mut stated = match spec.who {
            Who::Human => Keys { timeout: spec.keys.timeout, clock, ..Keys::default() },
            Who::Random | Who::NoEntry { .. } => Keys::default(),
            Who::Mcts => for_mcts(&spec.keys, &asked, timeout, venue),
            Who::Perfect => {
                // `--endgames` for all players may give it larger tables, but never smaller ones.
                let more = common.endgames.filter(|pieces| pieces.as_f64() > USUAL_PIECES.into());
                Keys { endgames: spec.keys.endgames.or(more), ..Keys::default() }
            }
            Who::Python { .. } | Who::Java(_) | Who::Tcp(_) | Who::Rmi(_) | Who::Exec { .. } => {
                Keys { time: asked.time, timeout: Some(Time(timeout)), clock, ..Keys::default() }
            }
            Who::File(ref path) if is_java(path) => {
                let on_error = asked.on_error.or(Some(OnError::Example));
                for_script(Keys { on_error, ..asked }, timeout, venue)
            }
            Who::File(_) | Who::Shipped(_) => for_script(asked, timeout, venue),
        };
        let is_java_bot = matches!(spec.who, Who::Java(_));
        stated.class = class.filter(|_| is_java_bot);
        let classpath = if is_java_bot { classpath } else { Vec::new() };
        stated.memory = memory;
        let mut search = search_settings(&stated);
        if let Some(control) = stated.time_control()
            && !spec.who.is_bot()
            && !stated.has_fixed_work()
        {
            search.limits.time =
                search.limits.time.into_iter().chain([control.usual_share()]).min();
        }
        Self {
            search,
            timeout: stated.move_timeout(),
            trace: stated.trace.take(),
            classpath,
            stated,
        }
    }

    /// What plans a script's moves, if it is on a clock and is free to choose how far it searches.
    pub(super) fn time_manager(&self) -> Option<TimeManager> {
        let keys = &self.stated;
        (keys.clock.is_some() && !keys.has_fixed_work())
            .then(|| TimeManager::new(keys.pacing.unwrap_or_default(), keys.limits().time))
    }
}

/// Whether nothing says when a search is to stop. Under a referee the timeout does.
fn needs_default_limit(keys: &Keys, timeout: Option<Duration>, venue: Venue) -> bool {
    !keys.has_limit() && (venue == Venue::Lab || timeout.is_none())
}

fn for_script(asked: Keys, timeout: Option<Duration>, venue: Venue) -> Keys {
    let keys = Keys { playouts: None, exploration: None, ..asked };
    let default_depth = needs_default_limit(&keys, timeout, venue).then_some(DEFAULT_DEPTH);
    let pacing = keys.pacing.filter(|_| keys.clock.is_some() && !keys.has_fixed_work());
    Keys { depth: keys.depth.or(default_depth), pacing, ..within_timeout(keys, timeout) }
}

fn for_mcts(own: &Keys, asked: &Keys, timeout: Option<Duration>, venue: Venue) -> Keys {
    let limits = own.mcts_limits(asked);
    let keys = Keys {
        playouts: limits.playouts,
        time: limits.time.map(|time| Time(Some(time))),
        clock: asked.clock,
        exploration: asked.exploration.or(Some(Number::Float(DEFAULT_EXPLORATION))),
        ..Keys::default()
    };
    let default_playouts = needs_default_limit(&keys, timeout, venue).then_some(DEFAULT_PLAYOUTS);
    Keys { playouts: keys.playouts.or(default_playouts), ..within_timeout(keys, timeout) }
}

/// A player with no fixed work stops early enough to stay within its timeout.
fn within_timeout(keys: Keys, timeout: Option<Duration>) -> Keys {
    let safe = timeout.filter(|_| !keys.has_fixed_work()).map(Searcher::time_within);
    let time = keys.limits().time.into_iter().chain(safe).min();
    let stated = |time: Option<Duration>| time.map(|time| Time(Some(time)));
    Keys { time: stated(time), timeout: stated(timeout), ..keys }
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

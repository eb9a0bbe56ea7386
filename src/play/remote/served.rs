//! The player that a bot serves, prepared for whatever game each referee names.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_engine::board::BoardSize;
use plylab_engine::endgames::BuildProgress;
use plylab_engine::mcts::MctsLimits;
use plylab_engine::rules::{GameKind, RuleOptions, Rules};

use super::protocol::DEFAULT_TIME;
use crate::{Entrant, Keys, Loader, PlayerSpec};

pub struct ServedPlayer {
    spec: PlayerSpec,
    /// Only the keys that the user set. Without a limit, the bot uses the referee's time.
    pub(super) keys: Keys,
    /// For a referee that sends no `hello`.
    pub(super) rules: Rules,
    pub(super) seed: u64,
    loaded: Mutex<LoadedPlayers>,
    notify: fn(&str),
    has_failed: AtomicBool,
    /// Each open connection holds a clone, which is how they are counted.
    connections: Arc<()>,
}

struct LoadedPlayers {
    loader: Loader,
    /// At most one for each game, size and rule of capture.
    ready: Vec<(Rules, Entrant)>,
}

impl ServedPlayer {
    /// `notify` shows notes, warnings and errors to whoever runs the bot.
    pub fn new(loader: Loader, spec: PlayerSpec, seed: u64, notify: fn(&str)) -> Result<Self> {
        ensure!(!spec.who.is_bot(), "`{}` is a bot already; give it to the referee", spec.who);
        let (keys, rules) = (spec.keys.inherit(&loader.common), loader.rules);
        ensure!(
            keys.time_control().is_none(),
            "a bot is told its clock by the referee, so give the clock to `referee` or `match`"
        );
        let loaded = Mutex::new(LoadedPlayers { loader, ready: Vec::new() });
        let has_failed = AtomicBool::new(false);
        let connections = Arc::new(());
        Ok(Self { spec, keys, rules, seed, loaded, notify, has_failed, connections })
    }

    pub(super) fn entrant(&self, rules: &Rules) -> Result<Entrant> {
        let RuleOptions { game, size, captures, .. } = (*rules).into();
        let board = Rules::new(RuleOptions { game, size, captures, ..RuleOptions::default() })?;
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, entrant)) = loaded.ready.iter().find(|(known, _)| *known == board) {
            return Ok(entrant.clone());
        }
        loaded.loader.rules = board;
        let entrant = loaded.loader.load(&self.spec, &|news| match news {
            BuildProgress::Note(text) => (self.notify)(&text),
            BuildProgress::Warning(text) => (self.notify)(&format!("warning: {text}")),
            BuildProgress::Built { .. } => {}
        })?;
        loaded.loader.begin_traces(|kept| (self.notify)(&kept.to_string()))?;
        for warning in entrant.warnings() {
            (self.notify)(&format!("warning: {warning}"));
        }
        loaded.ready.push((board, entrant.clone()));
        Ok(entrant)
    }

    /// Loads the player for the first game and board that suit both its script and `wanted`.
    pub fn entrant_for_any(&self, wanted: RuleOptions) -> Result<Entrant> {
        self.entrant(&self.rules).or_else(|error| {
            let sizes =
                [None].into_iter().chain((3..=limits::BOARD_SIZE).map(BoardSize::square).map(Some));
            // A script that does not fit the default game is most likely written for another.
            let others = GameKind::ALL.iter().copied().filter(|&kind| kind != GameKind::default());
            let games = others.chain([GameKind::default()]).map(Some);
            let boards = sizes.flat_map(|size| {
                games.clone().map(move |game| RuleOptions { game, size, ..wanted })
            });
            let mut boards = boards.filter_map(|board| Rules::new(wanted.or(board)).ok());
            boards.find_map(|rules| self.entrant(&rules).ok()).ok_or(error)
        })
    }

    /// The time for a move under a referee that cannot say, as one that uses RMI cannot.
    pub(super) fn assumed_time(&self) -> Duration {
        self.keys.move_timeout().unwrap_or(DEFAULT_TIME)
    }

    /// The limits that the user gave `mcts`.
    pub(super) fn mcts_limits(&self) -> MctsLimits {
        self.spec.keys.mcts_limits(&self.keys)
    }

    /// Reserves a slot for one connection, if any is free. Dropping the result frees the slot.
    pub(super) fn reserve_connection(&self) -> Option<Arc<()>> {
        (self.games() < limits::BOT_CONNECTIONS).then(|| self.connections.clone())
    }

    /// The connections that are open.
    pub(super) fn games(&self) -> usize {
        Arc::strong_count(&self.connections) - 1
    }

    /// Whether any game has been refused or given up for a fault.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    pub(super) fn report_error(&self, error: &anyhow::Error) {
        self.has_failed.store(true, Ordering::Relaxed);
        (self.notify)(&format!("error: {error:#}"));
    }
}

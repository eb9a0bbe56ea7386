//! The player that judges a move by random games, and so needs no heuristic.

use std::time::Duration;

use anyhow::{Result, bail};
use plylab_common::text::{Diagnostic, counted};
use plylab_engine::mcts::{Mcts, MctsLimits, MctsResult};
use plylab_engine::rules::{Move, Playout, Rules};
use plylab_engine::search::Interrupt;

use super::{
    Action, Config, Deadline, Decision, Keys, MoveInfo, NewGame, Player, PlayerFactory, Turn,
};

/// The keys that bear on its play.
const KEYS: [&str; 5] = ["playouts", "exploration", "time", "timeout", "clock"];

/// The settings of `mcts`.
#[derive(Clone, Copy, Debug)]
pub struct MonteCarlo {
    exploration: f64,
    /// For a search outside a game.
    pub limits: MctsLimits,
    /// Its own `time`. Under a clock it may have to take less.
    longest: Option<Duration>,
    timeout: Option<Duration>,
}

impl MonteCarlo {
    /// `own` holds the keys that were given to this player alone.
    pub(super) fn new(own: &Keys, config: &Config) -> Result<Self> {
        let mut given = own.pairs().map(|(key, _)| key).chain(own.trace.as_ref().map(|_| "trace"));
        if let Some(key) = given.find(|key| !KEYS.contains(key)) {
            let why = format!("`mcts` has no `{key}`; its keys are {}", KEYS.join(", "));
            bail!(Diagnostic::error(why).about_key(key));
        }
        let Config { stated, search, timeout, .. } = config;
        Ok(Self {
            exploration: stated.exploration.expect("a `Config` fills it in").as_f64(),
            limits: MctsLimits { playouts: stated.playouts, time: search.limits.time },
            longest: stated.limits().time,
            timeout: *timeout,
        })
    }

    /// The search for one side of one game.
    pub fn engine(&self, rules: &Rules, seed: u64) -> Mcts {
        Mcts::new(rules, self.exploration, seed)
    }

    /// A fixed number of playouts is cut short only when the game is already lost on time.
    fn limits_for(&self, turn: &Turn<'_>) -> MctsLimits {
        let playouts = self.limits.playouts;
        let by_clock = match playouts {
            Some(_) => turn.deadline(self.timeout).map(Deadline::time),
            None => turn.bank().map(|bank| bank.fair_share(turn.playout)),
        };
        MctsLimits { playouts, time: self.longest.into_iter().chain(by_clock).min() }
    }
}

impl PlayerFactory for MonteCarlo {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        let engine = self.engine(game.rules, game.seed);
        Ok(Box::new(MonteCarloPlayer { settings: *self, engine }))
    }
}

struct MonteCarloPlayer {
    settings: MonteCarlo,
    engine: Mcts,
}

impl Player for MonteCarloPlayer {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        let limits = self.settings.limits_for(turn);
        let (chosen, info) = choose(&mut self.engine, turn.playout, limits, turn.interrupt)?;
        Ok(Decision { action: Action::Move(chosen), info })
    }
}

/// The move to play, and what went into it. A forced move is played at once.
pub(super) fn choose(
    engine: &mut Mcts,
    game: &Playout,
    limits: MctsLimits,
    interrupt: &Interrupt,
) -> Result<(Move, MoveInfo)> {
    if let [only] = &game.legal_moves()[..] {
        return Ok((only.clone(), MoveInfo::default()));
    }
    let MctsResult { moves, playouts, nodes, elapsed, .. } =
        engine.search(game, limits, interrupt)?;
    let summary = |win_rate: f64| {
        let (playouts, ms) = (counted(playouts, "playout"), elapsed.as_secs_f64() * 1e3);
        format!("win rate {:.1}%, {playouts} in {ms:.3} ms", 100.0 * win_rate)
    };
    let log = moves[0].win_rate.map(summary).into_iter().collect();
    let info =
        MoveInfo { elapsed, nodes: Some(nodes), evals: playouts, log, ..MoveInfo::default() };
    Ok((moves[0].line[0].clone(), info))
}

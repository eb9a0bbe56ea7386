//! What the game loop asks of anything that makes moves.

use std::time::Duration;

use anyhow::Result;
use plylab_engine::board::Side;
use plylab_engine::rules::{Move, Outcome, Playout, Reason, Rules};
use plylab_engine::search::{Failure, Interrupt, Score, SearchResult};

use super::{Bank, Deadline};

pub struct Turn<'a> {
    pub playout: &'a Playout,
    /// Why the last answer to this turn was refused, when it is asked again.
    pub refusal: Option<&'a str>,
    /// Once this is raised the answer is ignored, so any will do.
    pub interrupt: &'a Interrupt,
    /// Top's clock and bottom's, as the turn begins.
    pub banks: [Option<Bank>; 2],
}

impl<'a> Turn<'a> {
    /// A turn in a game with no clocks.
    pub fn new(playout: &'a Playout, interrupt: &'a Interrupt) -> Self {
        Self { playout, refusal: None, interrupt, banks: [None; 2] }
    }

    /// The clock of the side to move.
    pub fn bank(&self) -> Option<Bank> {
        self.banks[self.playout.position().turn.index()]
    }

    /// When the move is due from a player that has this timeout.
    pub fn deadline(&self, timeout: Option<Duration>) -> Option<Deadline> {
        Deadline::sooner(timeout, self.bank())
    }
}

pub enum Action {
    Move(Move),
    /// A move as text, which the game loop checks.
    Claim(String),
    /// Take back this player's last move, and any reply.
    Undo,
    Forfeit(Forfeit),
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}{}", .log.iter().map(|line| format!("\n  {line}")).collect::<String>())]
pub struct Forfeit {
    pub reason: Reason,
    /// One line, for `games.csv`.
    pub detail: String,
    /// The whole error, where a script failed.
    pub failure: Option<Failure>,
    /// What a bot last printed, with any traceback.
    pub log: Vec<String>,
}

impl Forfeit {
    pub fn new(reason: Reason, detail: impl Into<String>) -> Self {
        Self { reason, detail: detail.into(), failure: None, log: Vec::new() }
    }
}

impl From<Deadline> for Forfeit {
    fn from(deadline: Deadline) -> Self {
        Self::new(Reason::Timeout, deadline.missed("move"))
    }
}

impl From<Failure> for Forfeit {
    fn from(failure: Failure) -> Self {
        let forfeit = Self::new(Reason::ScriptError, failure.summary());
        Self { failure: Some(failure), ..forfeit }
    }
}

/// What a player reports with its move: its time, its search statistics and its log.
#[derive(Clone, Debug, Default)]
pub struct MoveInfo {
    /// Measured by the player's own code, so that no delay of the referee's is charged.
    pub elapsed: Duration,
    /// The mover's clock once the move is made. The game loop fills it in.
    pub bank: Option<Bank>,
    /// `None` if the player did not say.
    pub nodes: Option<u64>,
    pub evals: u64,
    /// The failed calls that the example heuristic answered.
    pub fallbacks: u64,
    /// The search's score for the side to move, and the depth that it reached.
    pub score_and_depth: Option<(Score, u32)>,
    /// The depth that a bot says it reached.
    pub reported_depth: Option<u32>,
    /// The move was chosen at random, in place of the search's.
    pub is_random: bool,
    /// Read only in watched games.
    pub log: Vec<String>,
    /// The script's value and terms for the position before the move; only in watched games.
    pub static_eval: Option<(f64, Vec<(String, f64)>)>,
}

/// A player's reply to its [`Turn`].
pub struct Decision {
    pub action: Action,
    pub info: MoveInfo,
}

impl From<SearchResult> for Decision {
    fn from(found: SearchResult) -> Self {
        let SearchResult { mut line, score, depth, nodes, evals, elapsed, .. } = found;
        let info = MoveInfo {
            elapsed,
            nodes: Some(nodes),
            evals,
            score_and_depth: Some((score, depth)),
            ..MoveInfo::default()
        };
        Self { action: Action::Move(line.swap_remove(0)), info }
    }
}

/// What a player chooses once the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterGame {
    Accept,
    /// Take back this player's last move, and play on.
    Undo,
}

/// One side of one game. An `Err` is the lab's own trouble, such as a full disk, and stops the
/// run; a player's own fault is a [`Forfeit`].
pub trait Player: Send {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision>;

    /// The game has ended, though a person may yet take a move back.
    fn hear_outcome(&mut self, _: &Playout, _: Outcome) {}

    /// Offers to reopen a finished game.
    fn offer_undo(&mut self, _: &Turn<'_>, _: Outcome) -> Result<AfterGame> {
        Ok(AfterGame::Accept)
    }

    /// What a bot printed in its last turns. It is asked for when the bot forfeits.
    fn recent_log(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// The final result.
    fn game_over(self: Box<Self>, _: Outcome) {}
}

/// What a player is told as a game begins.
pub struct NewGame<'a> {
    pub rules: &'a Rules,
    pub side: Side,
    pub seed: u64,
    /// Whether somebody will read the log.
    pub watched: bool,
    pub interrupt: &'a Interrupt,
}

/// Makes a fresh [`Player`] for each game.
pub trait PlayerFactory: Send + Sync {
    /// An error that is a [`Forfeit`] loses this game. Any other is the lab's, and stops the run.
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>>;

    /// Whether it can play only one game at a time.
    fn is_exclusive(&self) -> bool {
        false
    }

    /// The name that a bot gave itself.
    fn given_name(&self) -> Option<&str> {
        None
    }
}

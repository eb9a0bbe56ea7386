//! A loaded heuristic: its values, and searches with it.

use std::time::Duration;

use anyhow::ensure;
use plylab_common::text::{Diagnostic, format_duration};
use plylab_engine::search::{Limits, Score};
use plylab_experiment::Conditions;
use plylab_lab::{Stopped, on_job_stack};
use plylab_play::{Keys, Searcher};

use super::board::{Board, Move};
use super::error::Error;
use super::progress::Stop;
use super::source::HeuristicSource;

/// An evaluation function in Rhai or Java, compiled for one game and board.
///
/// ```
/// # #[global_allocator]
/// # static ALLOCATOR: plylab::MeteredAllocator = plylab::MeteredAllocator;
/// # fn main() -> Result<(), plylab::Error> {
/// use plylab::{Board, Heuristic, Limit, Value};
///
/// let mut board = Board::new("draughts")?;
/// let material = Heuristic::load("material", &board)?;
/// assert_eq!(material.value(&board)?, 0.0);
///
/// board.set_fen("B:W18:B14")?;
/// let found = material.search(&board, Limit::Depth(4))?;
/// assert_eq!((found.best_move.to_string().as_str(), found.value), ("14x23", Value::WinIn(1)));
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Heuristic {
    searcher: Searcher,
}

impl Heuristic {
    /// Loads a file or a shipped heuristic for the rules of `board`. It may have keys, as a player
    /// on the command line does: `mine.rhai,KING=3,quiescence=false`.
    ///
    /// The program must have installed [`crate::MeteredAllocator`].
    pub fn load(player: &str, board: &Board) -> Result<Self, Error> {
        Self::compile(&HeuristicSource::unread(player).map_err(Error::new)?, board)
    }

    /// Loads one that has been read already, for the rules of `board`.
    pub fn compile(source: &HeuristicSource, board: &Board) -> Result<Self, Error> {
        let searcher = on_job_stack(|| source.searcher(board.rules())).map_err(Error::new)?;
        Ok(Self { searcher })
    }

    /// What loading it found to be doubtful, such as tables that have not been trained.
    pub fn warnings(&self) -> Vec<String> {
        self.searcher.heuristic.warnings().iter().map(Diagnostic::summary).collect()
    }

    /// The value of the position for the side to move, with no search.
    pub fn value(&self, board: &Board) -> Result<f64, Error> {
        self.check_rules(board).map_err(Error::new)?;
        let position = board.playout.position();
        let mut evaluator = self.searcher.heuristic.evaluator(position.turn);
        evaluator.evaluate(position, board.playout.plies()).map_err(Error::new)
    }

    /// The parts of that value which the script names with `term`, each with its total.
    pub fn terms(&self, board: &Board) -> Result<Vec<(String, f64)>, Error> {
        self.check_rules(board).map_err(Error::new)?;
        let (position, ply) = (board.playout.position(), board.playout.plies());
        let explained = self.searcher.heuristic.explain(position, ply, position.turn);
        explained.map(|explained| explained.terms).map_err(Error::new)
    }

    /// Finds the best move, as `plylab search` does. `limit` replaces any limit among the keys.
    pub fn search(&self, board: &Board, limit: Limit) -> Result<SearchResult, Error> {
        self.search_until(board, &[limit], &Stop::default())
    }

    /// The same, until any of `limits` is met or `stop` is raised. With no limit, the keys' holds,
    /// or else the usual depth.
    pub fn search_until(
        &self,
        board: &Board,
        limits: &[Limit],
        stop: &Stop,
    ) -> Result<SearchResult, Error> {
        let search = || {
            self.check_rules(board)?;
            let playout = &board.playout;
            ensure!(
                playout.outcome().is_none(),
                "there is no move to search for: the game is over"
            );
            let mut searcher = Searcher { cutoff: None, ..self.searcher.clone() };
            if !limits.is_empty() {
                searcher.settings.limits = Limit::checked(limits)?;
            }
            let mut player = searcher.player(playout.position().turn, Conditions::default().seed());
            let found = plylab_script::until(&stop.0, || player.analyse(playout, &stop.0));
            ensure!(!stop.0.is_raised(), Stopped);
            let found = found??;
            let line: Vec<_> = found.line.iter().map(|it| Move::new(board.rules(), it)).collect();
            let (value, depth, nodes) = (Value::of(found.score), found.depth, found.nodes);
            Ok(SearchResult { best_move: line[0].clone(), line, value, depth, nodes })
        };
        on_job_stack(search).map_err(Error::new)
    }

    fn check_rules(&self, board: &Board) -> anyhow::Result<()> {
        let (own, given) = (&self.searcher.rules, board.rules());
        ensure!(
            own == given,
            "the heuristic was loaded for other rules ({own}) than this board's ({given}); \
             load it again with this board"
        );
        Ok(())
    }
}

/// When a search stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// After looking so many plies ahead.
    Depth(u32),
    /// After visiting so many positions.
    Nodes(u64),
    /// After so long.
    Time(Duration),
}

impl Limit {
    /// Checks them as the keys of the same names are checked.
    fn checked(limits: &[Self]) -> anyhow::Result<Limits> {
        let mut keys = Keys::default();
        for limit in limits {
            match *limit {
                Self::Depth(depth) => keys.set("depth", &depth.to_string())?,
                Self::Nodes(nodes) => keys.set("nodes", &nodes.to_string())?,
                Self::Time(time) => keys.set("time", &format_duration(time))?,
            }
        }
        Ok(keys.limits())
    }
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchResult {
    /// The move to play.
    pub best_move: Move,
    /// The moves that it expects, starting with the best move.
    pub line: Vec<Move>,
    /// What that line is worth to the side to move.
    pub value: Value,
    /// The deepest search that was finished.
    pub depth: u32,
    /// How many positions it visited.
    pub nodes: u64,
}

/// What a search makes of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// The heuristic's value at the end of the expected line. A draw is 0.
    Estimate(f64),
    /// A win after so many plies.
    WinIn(u64),
    /// A loss after so many plies.
    LossIn(u64),
}

impl Value {
    fn of(score: Score) -> Self {
        match (score.value(), score.win_in().unwrap_or(0)) {
            (Some(value), _) => Self::Estimate(value),
            (None, plies @ 1..) => Self::WinIn(plies.unsigned_abs()),
            (None, plies) => Self::LossIn(plies.unsigned_abs()),
        }
    }
}

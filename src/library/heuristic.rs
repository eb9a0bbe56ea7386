//! A loaded heuristic: its values, and searches with it.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use plylab_common::limits;
use plylab_common::text::{Diagnostic, format_duration};
use plylab_engine::search::{Interrupt, Limits, Score, SearchSettings};
use plylab_experiment::Conditions;
use plylab_lab::on_job_stack;
use plylab_play::{PlayerSpec, Searcher, Venue};

use super::board::{Board, Move};
use super::error::Error;
use crate::shipped;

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
    seed: u64,
}

impl Heuristic {
    /// Loads a file or a shipped heuristic for the rules of `board`. It may have keys, as a player
    /// on the command line does: `mine.rhai,KING=3,quiescence=false`.
    ///
    /// The program must have installed [`crate::MeteredAllocator`].
    pub fn load(player: &str, board: &Board) -> Result<Self, Error> {
        let load = || {
            let spec = PlayerSpec::parse(player)?;
            let not_a_heuristic =
                || anyhow!("`{}` is not a script or a shipped heuristic", spec.who);
            ensure!(spec.who.is_script(), not_a_heuristic());
            let conditions = Conditions { rules: (*board.rules()).into(), ..Conditions::default() };
            let mut loader =
                conditions.showing_failures().loader(&shipped::host(None, None)?, Venue::Lab)?;
            let entrant = loader.load(&spec, &|_| {})?;
            loader.begin_traces(|_| {})?;
            let searcher = entrant.searcher().with_context(not_a_heuristic)?.clone();
            Ok(Self { searcher, seed: conditions.seed() })
        };
        on_job_stack(load).map_err(Error::new)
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
        let search = || {
            self.check_rules(board)?;
            let playout = &board.playout;
            ensure!(
                playout.outcome().is_none(),
                "there is no move to search for: the game is over"
            );
            let settings = SearchSettings { limits: limit.checked()?, ..self.searcher.settings };
            let searcher = Searcher { settings, cutoff: None, ..self.searcher.clone() };
            let mut player = searcher.player(playout.position().turn, self.seed);
            let found = player.analyse(playout, &Interrupt::default())??;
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
    fn checked(self) -> anyhow::Result<Limits> {
        Ok(match self {
            Self::Depth(depth) => {
                let most = limits::DEPTH;
                ensure!((1..=most).contains(&depth), "depth must be from 1 to {most}, not {depth}");
                Limits::depth(depth)
            }
            Self::Nodes(nodes) => {
                ensure!(nodes > 0, "nodes must be at least 1");
                Limits { nodes: Some(nodes), ..Limits::default() }
            }
            Self::Time(time) => {
                let most = limits::TIME;
                ensure!(
                    !time.is_zero() && time <= most,
                    "time must be above 0, and at most {}",
                    format_duration(most)
                );
                Limits { time: Some(time), ..Limits::default() }
            }
        })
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

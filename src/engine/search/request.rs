//! What a search is asked, and what it answers.

use std::time::Duration;

use super::{Failure, Interrupt, Pacer, Score, Trace, TreeRecorder};
use crate::rules::{Move, Playout};

pub struct SearchRequest<'a> {
    /// The game so far, with the evaluator's side to move.
    pub playout: &'a Playout,
    /// Stops the search sooner than its limits would, with the best move so far.
    pub cutoff: Option<Duration>,
    pub pacer: Option<&'a mut (dyn Pacer + 'static)>,
    pub interrupt: &'a Interrupt,
    pub trace: Option<&'a mut Trace>,
    pub tree: Option<&'a mut TreeRecorder>,
    /// Is told of each depth as it is finished.
    pub on_depth: Option<&'a dyn Fn(&SearchResult)>,
    /// The one legal move to search, to find its own value.
    pub only: Option<&'a Move>,
    pub draw_at: DrawAt,
    pub wanted: Wanted,
}

/// How much of a search's result will be read. The less is wanted, the quicker it may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The move alone. One that is forced may come with the script's own value, at depth 0.
    Move,
    /// The move and its score.
    Score,
    /// The score, and the whole expected line.
    Line,
}

/// The occurrence of a position that an inexact search calls a draw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DrawAt {
    /// Good for choosing a move, since what repeats once can be repeated again.
    Second,
    /// As the rules say. A position's value needs this, since the side ahead can still vary.
    Third,
}

impl<'a> SearchRequest<'a> {
    pub fn new(playout: &'a Playout, interrupt: &'a Interrupt) -> Self {
        let draw_at = DrawAt::Second;
        Self {
            playout,
            cutoff: None,
            pacer: None,
            interrupt,
            trace: None,
            tree: None,
            on_depth: None,
            only: None,
            draw_at,
            wanted: Wanted::Line,
        }
    }
}

#[derive(Clone, Debug)]
pub struct SearchResult {
    /// The expected line, which starts with the best move and is never empty.
    pub line: Vec<Move>,
    pub score: Score,
    /// The deepest search finished; 0 if the move is only the first in the static order.
    pub depth: u32,
    pub nodes: u64,
    pub evals: u64,
    /// The nodes at which a move reached beta, so that any others were skipped.
    pub cutoffs: u64,
    pub elapsed: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error("there is no move to search for: the game is over")]
    NoMove,
    #[error(transparent)]
    Script(#[from] Failure),
}

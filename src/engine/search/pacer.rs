//! How a search under a clock is told when to stop.

use std::time::Duration;

use super::Score;

/// What a search knows once it has finished a depth.
#[derive(Clone, Copy, Debug)]
pub struct FinishedDepth {
    pub score: Score,
    /// Whether the best move differs from that of the depth before.
    pub has_new_best: bool,
    /// Since the search began.
    pub elapsed: Duration,
    /// Whether the next depth would be of use even if it were cut short.
    pub uses_partial_depth: bool,
}

/// Decides how long one move is searched, in place of the `time` among the search's limits.
pub trait Pacer {
    /// The search stops after this long, even in the middle of a depth.
    fn most(&self) -> Duration;

    /// Whether to begin another depth.
    fn goes_deeper(&mut self, finished: FinishedDepth) -> bool;
}

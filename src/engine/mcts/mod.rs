//! Monte Carlo tree search: UCT with random playouts, which needs no heuristic.
//!
//! Each playout walks down the tree, adds at most one position's moves to it, plays random moves to
//! the end of the game, and credits the result to every move on its way down.

mod search;
mod simulation;
#[cfg(test)]
mod tests;
mod tree;

pub use search::{Mcts, MctsLimits, MctsResult, MoveStatistics};

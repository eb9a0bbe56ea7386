//! The games, and how to search them. It knows a heuristic only as an [`search::Evaluator`].
//!
//! Each module uses only those before it in this list: [`board`], [`games`], [`rules`], [`pdn`],
//! [`endgames`], [`search`], [`mcts`].

pub mod board;
pub mod endgames;
pub mod games;
pub mod mcts;
pub mod pdn;
pub mod rules;
pub mod search;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

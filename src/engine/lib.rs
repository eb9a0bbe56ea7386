//! The games, and how to search them. It knows a heuristic only as an [`search::Evaluator`].

pub mod board;
pub mod endgames;
pub mod pdn;
pub mod rules;
pub mod search;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

//! Finding a move: minimax, alpha-beta and the fast search.

mod evaluator;

pub use evaluator::{Evaluator, Failure, LOSE, WIN};

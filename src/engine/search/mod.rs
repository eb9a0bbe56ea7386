//! Finding a move: minimax, alpha-beta and the fast search.

mod budget;
mod engine;
mod evaluator;
mod fast;
mod ordering;
mod reductions;
mod repetition;
mod score;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod textbook;
mod trace;
mod values;
mod walk;

pub use budget::Interrupt;
pub use engine::{Analysis, DrawAt, Engine, Request, SearchError};
pub use evaluator::{Evaluator, Failure, LOSE, WIN};
pub use score::Score;
pub use settings::{Algorithm, Limits, Settings};
pub use trace::Trace;

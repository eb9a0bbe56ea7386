//! Finding a move: minimax, alpha-beta and the fast search.

mod algorithms;
mod budget;
mod context;
mod engine;
mod eval_cache;
mod evaluator;
mod fast;
mod margins;
mod ordering;
mod pacer;
mod pruning;
mod reductions;
mod repetition;
mod request;
mod score;
mod settings;
mod shallow;
#[cfg(test)]
mod tests;
mod textbook;
mod trace;
mod transposition;
mod tree;

pub use budget::Interrupt;
pub(crate) use budget::SearchBudget;
pub use engine::Engine;
pub use evaluator::{Evaluator, Failure, LOSE, WIN};
pub use pacer::{FinishedDepth, Pacer};
pub use request::{DrawAt, SearchError, SearchRequest, SearchResult, Wanted};
pub use score::Score;
pub use settings::{Algorithm, Limits, SearchSettings};
pub use trace::{Role, Trace, Window};
pub use tree::{TreeNode, TreeRecorder, ValueBound};

//! Marks: which games an entry must play against a rubric's opponents, and what they earn it.

mod gradebook;
mod judging;
mod marks;
mod reasons;
mod result;
#[cfg(test)]
mod tests;

pub(crate) use gradebook::squashed;
pub use gradebook::{ColumnChoice, Gradebook, filled_gradebook};
pub(crate) use judging::Judging;
pub(crate) use marks::total;
pub use marks::{Marks, StudentMarks};
pub use result::{FailedCalls, Forfeited, Opponent, OpponentResult, as_percent};

pub use crate::stats::PassVerdict;

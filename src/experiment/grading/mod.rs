//! Marks: which games an entry must play against a rubric's opponents, and what they earn it.

mod judging;
mod marks;
mod reasons;
mod result;
#[cfg(test)]
mod tests;

pub(crate) use judging::Judging;
pub use marks::{Marks, StudentMarks};
pub use result::{FailedCalls, Forfeited, Opponent, OpponentResult, as_percent};

pub use crate::stats::Verdict;

//! Why a player loses: each of its moves judged by a far stronger one, and the cause of each mistake.

mod cause;
mod findings;
mod judge;
mod record;
mod review;
mod selection;
mod store;
#[cfg(test)]
mod tests;

pub use cause::PlayedScript;
pub use findings::{MoveCounts, PlayerFindings, SampleCoverage, TellingPosition, term_names};
pub use judge::Judge;
pub use record::{
    Cause, Consequence, DeeperSearch, ExpectedLine, GameReview, JudgedMove, MoveMark, SideResult,
    Stage, StoredGame,
};
pub use review::review;
pub use selection::{CandidateGame, SampleSize, select};
pub use store::{Analysis, AnalysisIndex, ReviewStore};

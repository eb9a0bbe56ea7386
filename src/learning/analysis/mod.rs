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

pub use cause::Author;
pub use findings::{Coverage, Findings, MoveCounts, TellingPosition, term_names};
pub use judge::Judge;
pub use record::{
    Cause, Consequence, DeeperSearch, ExpectedLine, Game, GameReview, JudgedMove, Mark, SideResult,
    Stage,
};
pub use review::review;
pub use selection::{Amount, Offer, select};
pub use store::{Analysis, Contents, Store};

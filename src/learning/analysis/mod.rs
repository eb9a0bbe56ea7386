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
pub use findings::{Coverage, Findings, MoveCounts, Telling, term_names};
pub use judge::Judge;
pub use record::{
    Cause, DeeperSearch, Game, JudgedMove, Mark, Outlook, Review, SideResult, Stage, Turn,
};
pub use review::review;
pub use selection::{Amount, Offer, select};
pub use store::{Analysis, Contents, Store};

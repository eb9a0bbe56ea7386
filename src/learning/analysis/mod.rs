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
pub use findings::{Tally, Telling, term_names};
pub use judge::Judge;
pub use record::{Cause, Game, JudgedMove, Mark, Outlook, Review, Stage, Turn, TurningPoint};
pub use review::review;
pub use selection::{Amount, Offer, select};
pub use store::{Analysis, Contents, Store};

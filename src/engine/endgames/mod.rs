//! Perfect play: endgame tables, and a solver for positions that can be searched to the end.
//!
//! The [`EndgameCache`] gives an [`Oracle`], which says what a game in progress is worth.

mod cache;
mod coverage;
mod error;
mod file;
mod index;
mod oracle;
mod quiet;
mod retrograde;
mod sample;
mod solver;
mod tables;
#[cfg(test)]
mod tests;
mod value;

pub use cache::{BuildProgress, EndgameCache, OnProgress};
pub use coverage::Coverage;
pub use error::EndgameError;
pub use index::{USUAL_PIECES, most_pieces, usual_pieces};
pub use oracle::{BestMoves, MoveCounter, Oracle};
pub use sample::won_endings;
pub use value::GameValue;

//! Draughts and hexapawn: their moves and their endings.
//!
//! Searches use the [`BitboardGame`] trait, on the narrowest bitboard that fits. Everything else uses
//! [`Rules`] and [`Playout`], on plain positions.

mod draughts;
mod game;
mod hexapawn;
mod moves;
mod options;
mod perft;
mod playout;
mod random;
mod ruleset;
mod shape;
#[cfg(test)]
mod tests;

pub use draughts::Draughts;
pub(crate) use game::with_game;
pub use game::{BitboardGame, Bitboards, MoveSink, Step};
pub use hexapawn::Hexapawn;
pub use moves::{Move, MoveError};
pub use options::{Captures, Ending, RuleOptions, RulesError};
pub use playout::{Outcome, Playout, Reason};
pub use ruleset::{BadFen, Rules};
pub use shape::{AnyShape, StandardShape};

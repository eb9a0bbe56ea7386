//! One choice of game, board and ending, and everything that is asked of it outside a search.
//!
//! Searches use a game's [`crate::games::BitboardGame`], on the narrowest word that fits.
//! Everything else uses [`Rules`] and [`Playout`], on plain positions.

mod diagram;
mod fen;
mod moves;
mod notation;
mod options;
mod perft;
mod plain;
mod playout;
mod random;
mod ruleset;
#[cfg(test)]
mod special_rules;
#[cfg(test)]
mod tests;

pub use diagram::Diagram;
pub use fen::{BadFen, ReadPosition};
pub use moves::Move;
pub(crate) use notation::push_number;
pub use notation::{MoveError, PASS, is_move_word};
pub use options::{Ending, RuleOptions, RulesError};
pub use playout::Playout;
pub use ruleset::Rules;

pub use crate::games::{Captures, GameKind, Outcome, Properties, Reason, Step};

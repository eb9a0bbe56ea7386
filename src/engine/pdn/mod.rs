//! Portable Draughts Notation: read as people write it, and written as PDN 3.0 asks.

mod game;
mod game_type;
mod openings;
mod result;
mod scan;
mod split;
mod tag;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod write;

pub use game::{GameError, PdnGame, read};
pub use openings::read_openings;
pub use result::GameResult;
pub use write::write;

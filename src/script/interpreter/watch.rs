//! What a call under trial notes as it runs.

use plylab_engine::board::{Square, Squares, Word};
use rhai::Position;

/// Imitates the Java environment, where a square keeps the colour of the last piece on it.
#[derive(Clone, Default)]
pub struct StaleColours {
    /// The empty squares whose `white` is true.
    pub squares: Squares,
    /// The places in the script that see it so. Everywhere else it is false, as usual.
    pub readers: Vec<Position>,
}

/// What a call under trial keeps track of.
pub struct Watch {
    pub stale: StaleColours,
    pub readers: Vec<Position>,
}

impl Watch {
    /// The `white` of an empty square, for the read at `reader`.
    pub fn colour_of_empty(&mut self, square: Square, reader: Position) -> bool {
        if !self.readers.contains(&reader) {
            self.readers.push(reader);
        }
        self.stale.squares.contains(square) && self.stale.readers.contains(&reader)
    }
}

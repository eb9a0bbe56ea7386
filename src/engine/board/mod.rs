//! Boards, sets of squares and positions. Nothing here knows any game.

mod geometry;
mod position;
mod side;
mod size;
mod square;
mod squares;
mod word;

pub use geometry::{Corner, Geometry};
pub use position::{Piece, Position};
pub use side::Side;
pub use size::{BoardSize, SizeError};
pub use square::Square;
pub use squares::Squares;
pub use word::Word;

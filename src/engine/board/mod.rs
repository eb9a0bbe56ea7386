//! Geometry, sets of squares, positions and their notation.

mod diagram;
mod fen;
mod geometry;
mod kind;
mod position;
mod side;
mod squares;
mod word;

pub use diagram::Diagram;
pub use fen::{FenError, read_fen, write_fen};
pub use geometry::{Geometry, Square};
pub use kind::{GameKind, Properties};
pub use position::{Piece, Position};
pub use side::Side;
pub use squares::Squares;
pub use word::Word;

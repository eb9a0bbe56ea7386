//! Pictures of positions, for a report or a slide: heuristics' values, and a search's tree.
//!
//! They are made of the charts' primitives, and know a game only by the viewer's plain values.

mod board;
mod cards;
mod tidy;
mod tree;
mod values;
mod words;

pub use board::latest_position;
pub use tree::{DrawnSearch, search_tree};
pub use values::{Appraisal, AppraisedPosition, values};

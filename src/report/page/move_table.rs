//! Each different move is embedded once, since a run's games make the same moves again and again.

use std::collections::HashMap;

use serde::Serialize;

use crate::viewer::{Cell, MoveView};

/// A `MoveView` without its keys: its text, its path, the squares that it changes, their cells,
/// and 1 for a capture.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PackedMove(String, Vec<u32>, Vec<u32>, String, u8);

#[derive(Default)]
pub struct MoveTable {
    places: HashMap<MoveView, usize>,
}

impl MoveTable {
    /// The move's place in the table, to which it is added if it is new.
    pub fn place_of(&mut self, made: MoveView) -> usize {
        let next = self.places.len();
        *self.places.entry(made).or_insert(next)
    }

    pub fn pack(self) -> Vec<PackedMove> {
        let mut moves = Vec::from_iter(self.places);
        moves.sort_unstable_by_key(|&(_, place)| place);
        let pack = |(MoveView { text, path, changes, is_capture }, _)| {
            let (squares, cells) = changes.into_iter().map(|(at, Cell(cell))| (at, cell)).unzip();
            PackedMove(text, path, squares, cells, is_capture.into())
        };
        moves.into_iter().map(pack).collect()
    }
}

//! Each different move is embedded once, since a run's games make the same moves again and again.

use std::collections::HashMap;

use plylab_engine::board::{Position, Squares};
use plylab_engine::rules::{Move, Playout};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::viewer::{Cell, MoveView};

/// A `MoveView` without its keys: its text, its path, the squares that it changes, their cells,
/// and 1 for a capture.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PackedMove(String, Vec<u32>, Vec<u32>, String, u8);

/// All that decides a move's view, which is slow to make.
#[derive(PartialEq, Eq, Hash)]
struct MoveViewKey {
    board: usize,
    made: Move,
    changed: Squares,
    /// Those of the changed squares that then hold the top side's pieces, the bottom's, and kings.
    contents: [Squares; 3],
}

#[derive(Default)]
pub struct MoveTable {
    views: Vec<MoveView>,
    places: HashMap<MoveViewKey, usize, FxBuildHasher>,
}

impl MoveTable {
    /// The place of each of a game's moves in the table, to which the new ones are added. `board`
    /// is the same number only for games on the same board.
    pub fn places_of(&mut self, playout: &Playout, board: usize) -> Vec<usize> {
        let place = |([before, after], made): (&[Position; 2], &Move)| {
            let changed = MoveView::changed(before, after);
            let contents = [after.top & changed, after.bottom & changed, after.kings & changed];
            let key = MoveViewKey { board, made: made.clone(), changed, contents };
            *self.places.entry(key).or_insert_with(|| {
                self.views.push(MoveView::new(playout.rules(), before, made));
                self.views.len() - 1
            })
        };
        playout.positions().array_windows().zip(playout.moves()).map(place).collect()
    }

    pub fn pack(self) -> Vec<PackedMove> {
        let pack = |MoveView { text, path, changes, is_capture }| {
            let (squares, cells) = changes.into_iter().map(|(at, Cell(cell))| (at, cell)).unzip();
            PackedMove(text, path, squares, cells, is_capture.into())
        };
        self.views.into_iter().map(pack).collect()
    }
}

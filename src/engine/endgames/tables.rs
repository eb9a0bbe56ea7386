//! The tables in memory.

use std::sync::Arc;

use super::Value;
use super::index::{Index, Material};
use crate::board::Word;
use crate::rules::{Board, Game};

/// The values of all positions of few pieces, as if no game ended by a count of moves.
pub struct Tables {
    pub index: Index,
    /// A byte a slot, by the number of pieces. The tables for none and for one are empty.
    pub by_pieces: Vec<Arc<Vec<u8>>>,
}

impl Tables {
    pub fn new(index: Index) -> Self {
        Self { index, by_pieces: vec![Arc::default(); 2] }
    }

    pub fn pieces(&self) -> u32 {
        self.by_pieces.len() as u32 - 1
    }

    /// The value of a board of at most [`Self::pieces`].
    #[inline(always)]
    pub fn value<W: Word>(&self, game: &impl Game<Word = W>, board: &Board<W>) -> Value {
        if !game.has_move(board) {
            Value::Loss(0)
        } else if board.enemy.is_empty() {
            Value::Win(1)
        } else {
            let material = Material::of(board);
            let slot = self.index.slot(material, board);
            Value::from_byte(self.by_pieces[material.pieces()][slot as usize])
        }
    }
}

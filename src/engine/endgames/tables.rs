//! The tables in memory.

use std::sync::Arc;

use super::GameValue;
use super::index::{Material, TableIndex};
use crate::board::Word;
use crate::games::{BitboardGame, Bitboards};

/// The values of all positions of few pieces, as if no game ended by a count of moves.
pub struct EndgameTables {
    pub index: TableIndex,
    /// A byte a slot, by the number of pieces. The tables for none and for one are empty.
    pub by_pieces: Vec<Arc<Vec<u8>>>,
}

impl EndgameTables {
    pub fn new(index: TableIndex) -> Self {
        Self { index, by_pieces: vec![Arc::default(); 2] }
    }

    pub fn pieces(&self) -> u32 {
        self.by_pieces.len() as u32 - 1
    }

    /// The value of a board of at most [`Self::pieces`].
    #[inline(always)]
    pub fn value<W: Word>(
        &self,
        game: &impl BitboardGame<Word = W>,
        board: &Bitboards<W>,
    ) -> GameValue {
        if !game.has_move(board) {
            GameValue::Loss(0)
        } else if board.enemy.is_empty() {
            GameValue::Win(1)
        } else {
            let material = Material::of(board);
            let slot = self.index.slot(material, board);
            GameValue::from_byte(self.by_pieces[material.pieces()][slot as usize])
        }
    }
}

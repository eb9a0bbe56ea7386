//! The positions that a search can meet again: the game's own, then those on its current path.

use crate::board::{Position, Word};
use crate::games::Bitboards;

/// The fewest plies in which a position can come round again.
pub const SHORTEST_CYCLE: u32 = 4;
const TALLIES: usize = 1024;

pub struct PositionStack<W> {
    boards: Vec<Bitboards<W>>,
    root: usize,
    /// How many of the boards before the root have each hash. Where that is none, as it usually
    /// is, the game's own positions need not be scanned.
    tallies: Box<[u8; TALLIES]>,
}

impl<W: Word> PositionStack<W> {
    pub fn new() -> Self {
        Self { boards: Vec::new(), root: 0, tallies: Box::new([0; TALLIES]) }
    }

    /// Starts from the last of `positions`, for lines of at most `plies`.
    pub fn begin(&mut self, positions: &[Position], plies: u32) {
        self.root = positions.len() - 1;
        let room = positions.len() + plies as usize;
        if self.boards.len() < room {
            self.boards.resize(room, Bitboards::new(&positions[0]));
        }
        for (board, position) in self.boards.iter_mut().zip(positions) {
            *board = Bitboards::new(position);
        }
        self.tallies.fill(0);
        for board in &self.boards[..self.root] {
            let tally = &mut self.tallies[small_hash(board)];
            *tally = tally.saturating_add(1);
        }
    }

    /// Records the board at this height of the current path.
    #[inline(always)]
    pub fn set(&mut self, height: u32, board: &Bitboards<W>) {
        self.boards[self.root + height as usize] = *board;
    }

    /// Whether a board at `height` occurred `times` times in the `quiet` plies before it.
    #[inline(always)]
    pub fn has_occurred(&self, board: &Bitboards<W>, height: u32, quiet: u32, times: u32) -> bool {
        let at_most_in_game = u32::from(self.tallies[small_hash(board)]);
        let plies_back = if at_most_in_game == 0 { quiet.min(height) } else { quiet };
        at_most_in_game + height / SHORTEST_CYCLE >= times
            && self.occurrences(*board, height, plies_back) >= times
    }

    #[inline(never)]
    fn occurrences(&self, board: Bitboards<W>, height: u32, plies_back: u32) -> u32 {
        let place = self.root + height as usize;
        let cycles = (SHORTEST_CYCLE as usize..plies_back as usize + 1).step_by(2);
        cycles.filter(|plies| self.boards[place - plies] == board).count() as u32
    }
}

#[inline(always)]
fn small_hash<W: Word>(board: &Bitboards<W>) -> usize {
    let limbs = board.mover.limbs().zip(board.enemy.limbs());
    let sum =
        limbs.fold(0, |sum: u64, (mover, enemy)| sum.rotate_left(7) ^ mover ^ enemy.rotate_left(1));
    (sum.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - TALLIES.ilog2())) as usize
}

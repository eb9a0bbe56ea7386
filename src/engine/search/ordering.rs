//! Guesses at the best move, from the moves that caused cutoffs elsewhere.

use crate::board::Word;
use crate::games::Step;

/// A move's two ends in a few bits. A collision can only spoil the move order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct MoveKey(u16);

impl MoveKey {
    pub const BITS: u32 = 11;
    const COUNT: usize = 1 << Self::BITS;

    #[inline(always)]
    pub fn of<W>(step: &Step<W>) -> Self {
        Self::from_bits((32 * step.from.bit() + step.to.bit()).into())
    }

    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        Self((bits % Self::COUNT as u64) as u16)
    }

    #[inline(always)]
    pub fn to_bits(self) -> u64 {
        self.0.into()
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// The history heuristic: a score for each move, which rises when the move causes a cutoff.
pub struct HistoryTable(Box<[i16; MoveKey::COUNT]>);

/// A score moves part of the way towards this at each cutoff, so recent cutoffs count the most.
const CEILING: i32 = 1 << 13;

impl HistoryTable {
    pub fn new() -> Self {
        Self(Box::new([0; MoveKey::COUNT]))
    }

    /// Raises the score of a move that caused a cutoff, and lowers those of the moves that failed to.
    #[inline(always)]
    pub fn reward<W>(&mut self, best: &Step<W>, failed: &[Step<W>], depth: u32) {
        let bonus = 32 * depth.min(24) as i32;
        self.adjust(best, bonus);
        for step in failed {
            self.adjust(step, -bonus);
        }
    }

    #[inline(always)]
    fn adjust<W>(&mut self, step: &Step<W>, by: i32) {
        let record = &mut self.0[MoveKey::of(step).index()];
        *record += (by - i32::from(*record) * by.abs() / CEILING) as i16;
    }

    /// Moves the most promising of `moves` to their front, and returns it: `hint` if it is there.
    /// Of equals, the last is taken.
    #[inline(always)]
    pub fn promote_best<W: Word>(&mut self, moves: &mut [Step<W>], hint: MoveKey) -> Step<W> {
        if let [only] = *moves {
            return only;
        }
        let usual = std::mem::replace(&mut self.0[hint.index()], i16::MAX);
        let (mut best, mut best_record) = (0, i32::MIN);
        // With `Iterator::max`, the optimiser would use vectors, which are slower for so few moves.
        for (place, step) in moves.iter().enumerate() {
            let record = self.0[MoveKey::of(step).index()].into();
            best = std::hint::select_unpredictable(record >= best_record, place, best);
            best_record = best_record.max(record);
        }
        self.0[hint.index()] = usual;
        let promoted = moves[best];
        (moves[0], moves[best]) = (promoted, moves[0]);
        promoted
    }
}

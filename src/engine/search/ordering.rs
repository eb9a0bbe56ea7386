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

    /// Raises the score of the last of the `tried` moves, which caused a cutoff, and lowers the rest.
    #[inline(always)]
    pub fn reward<W>(&mut self, tried: &[Step<W>], depth: u32) {
        let bonus = 32 * depth.min(24) as i32;
        if let Some((best, others)) = tried.split_last() {
            self.adjust(best, bonus);
            others.iter().for_each(|step| self.adjust(step, -bonus));
        }
    }

    #[inline(always)]
    fn adjust<W>(&mut self, step: &Step<W>, by: i32) {
        let record = &mut self.0[MoveKey::of(step).index()];
        *record += (by - i32::from(*record) * by.abs() / CEILING) as i16;
    }

    /// Moves the most promising of `moves` to their front: `hint` if it is there.
    #[inline(always)]
    pub fn promote_best<W: Word>(&self, moves: &mut [Step<W>], hint: MoveKey) {
        let promise = |(place, step): (usize, &Step<W>)| {
            let key = MoveKey::of(step);
            let record =
                std::hint::select_unpredictable(key == hint, i16::MAX, self.0[key.index()]);
            i64::from(record) << 32 | place as i64
        };
        if let Some(best) = moves.iter().enumerate().map(promise).max() {
            moves.swap(0, best as u32 as usize);
        }
    }
}

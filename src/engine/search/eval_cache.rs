//! The values that a costly heuristic gave lately. A search meets most leaves more than once.

use super::Score;

/// Few enough to stay in the processor's cache.
const BITS: u32 = 15;

pub struct EvalCache(Box<[(u64, Score)]>);

impl EvalCache {
    pub fn new() -> Self {
        Self(vec![(0, Score::DRAW); 1 << BITS].into())
    }

    /// The place for a position with this key, which holds its value if it has the same key.
    #[inline(always)]
    pub fn slot(&mut self, key: u64) -> &mut (u64, Score) {
        &mut self.0[(key >> (64 - BITS)) as usize]
    }
}

//! A cache of a costly heuristic's recent values. A search meets most leaves more than once.

use super::Score;

/// The cache has 2 to this power of entries: few enough to stay in the processor's own cache.
const BITS: u32 = 15;

/// Each entry is a position's hash and its value. A newer position replaces an older one.
pub struct EvalCache(Box<[(u64, Score)]>);

impl EvalCache {
    pub fn new() -> Self {
        Self(vec![(0, Score::DRAW); 1 << BITS].into())
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Score> {
        let (stored, score) = self.0[index(key)];
        (stored == key).then_some(score)
    }

    #[inline(always)]
    pub fn insert(&mut self, key: u64, score: Score) {
        self.0[index(key)] = (key, score);
    }
}

#[inline(always)]
fn index(key: u64) -> usize {
    (key >> (64 - BITS)) as usize
}

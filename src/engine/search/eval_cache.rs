//! A cache of a costly heuristic's recent values. A search meets most leaves more than once.

use super::{Limits, Score};

/// The cache has at most 2 to this power of entries: few enough to stay in the processor's own cache.
const MOST_BITS: u32 = 15;

pub struct EvalCache {
    /// Each is a position's hash and its value. A newer position replaces an older one.
    entries: Box<[(u64, Score)]>,
    index_shift: u32,
}

impl EvalCache {
    /// Sized to a few moves' work, so that a short game does not pay for clearing a large cache.
    pub fn for_limits(limits: &Limits) -> Self {
        let by_depth = limits.depth.map(|depth| depth + 8);
        let by_nodes = limits.nodes.map(|nodes| nodes.max(1).ilog2() + 4);
        let bits = [by_depth, by_nodes].into_iter().flatten().fold(MOST_BITS, u32::min);
        Self { entries: vec![(0, Score::DRAW); 1 << bits].into(), index_shift: 64 - bits }
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Score> {
        let (stored, score) = self.entries[self.index(key)];
        (stored == key).then_some(score)
    }

    #[inline(always)]
    pub fn insert(&mut self, key: u64, score: Score) {
        self.entries[self.index(key)] = (key, score);
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        (key >> self.index_shift) as usize
    }
}

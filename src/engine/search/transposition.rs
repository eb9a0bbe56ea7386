//! The transposition table: what earlier visits found out about a position.

use super::ordering::MoveKey;
use super::{Limits, Score};

/// How a stored score stands to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    AtLeast = 1,
    AtMost = 2,
    Exact = 3,
}

#[derive(Clone, Copy)]
pub struct TableEntry {
    pub score: Score,
    pub bound: Bound,
    pub depth: u32,
    pub best: MoveKey,
}

/// A header, then a score. From its low end the header holds the bound, the age, the depth, the
/// best move, and the key's low bits. All zeros is empty.
type Slot = [u64; 2];
const AGE: u32 = 2;
const DEPTH: u32 = 5;
const BEST: u32 = 15;
const CHECK: u32 = BEST + MoveKey::BITS;

const fn field(header: u64, from: u32, to: u32) -> u64 {
    (header >> from) & ((1 << (to - from)) - 1)
}

/// Entries shallower than this save less than a trip to memory costs, so they keep to the first
/// `2^CACHED_BITS` buckets, which stay in the processor's cache.
const DEEP: u32 = 5;
const CACHED_BITS: u32 = 14;

pub struct TranspositionTable {
    /// Each bucket has two slots: one keeps the deepest entry of this search, and one the latest.
    buckets: Vec<[Slot; 2]>,
    index_shift: u32,
    age: u64,
}

impl TranspositionTable {
    /// Sized to one move's work, so that a short game does not pay for clearing a large table.
    pub fn for_limits(limits: &Limits) -> Self {
        let by_nodes = limits.nodes.map(|nodes| (nodes / 16).max(1).ilog2());
        // A microsecond is about 16 nodes.
        let by_time = limits.time.map(|time| time.as_micros().max(1).ilog2());
        let by_depth = limits.depth.map(|depth| CACHED_BITS.clamp(depth, depth + 4));
        let bits = [by_nodes, by_time, by_depth].into_iter().flatten().fold(22, u32::min).max(8);
        Self { buckets: vec![[[0; 2]; 2]; 1 << bits], index_shift: 64 - bits, age: 0 }
    }

    /// Lets the entries of earlier searches be replaced first.
    pub fn next_generation(&mut self) {
        self.age = field(self.age + 1, 0, DEPTH - AGE);
    }

    #[inline(always)]
    fn place(&self, key: u64, depth: u32) -> usize {
        let least_shift = if depth < DEEP { 64 - CACHED_BITS } else { 0 };
        (key >> self.index_shift.max(least_shift)) as usize
    }

    #[inline(always)]
    pub fn find(&self, key: u64, depth: u32) -> Option<TableEntry> {
        let bucket = &self.buckets[self.place(key, depth)];
        let &[header, score] = bucket.iter().find(|slot| holds(slot, key))?;
        let bound = match field(header, 0, AGE) {
            0 => return None,
            1 => Bound::AtLeast,
            2 => Bound::AtMost,
            _ => Bound::Exact,
        };
        let best = MoveKey::from_bits(field(header, BEST, CHECK));
        Some(TableEntry {
            score: Score::from_bits(score),
            bound,
            depth: field(header, DEPTH, BEST) as u32,
            best,
        })
    }

    #[inline(always)]
    pub fn store(&mut self, key: u64, entry: TableEntry) {
        let place = self.place(key, entry.depth);
        let [deepest, latest] = &mut self.buckets[place];
        let depth = u64::from(entry.depth);
        let outranks = holds(deepest, key)
            || field(deepest[0], AGE, DEPTH) != self.age
            || depth >= field(deepest[0], DEPTH, BEST);
        let header = key << CHECK | entry.best.to_bits() << BEST | depth << DEPTH | self.age << AGE;
        *(if outranks { deepest } else { latest }) =
            [header | entry.bound as u64, entry.score.to_bits()];
    }
}

#[inline(always)]
fn holds(slot: &Slot, key: u64) -> bool {
    (slot[0] ^ (key << CHECK)) >> CHECK == 0
}

const _: () = assert!(plylab_common::limits::DEPTH < 1 << (BEST - DEPTH));

//! `Op::Digits` for a constant region: a mask, a multiplication, a shift and a table.
//!
//! As with chess's magic bitboards, the multiplier is one that happens to give each subset of the
//! region its own top bits. That is as quick as PEXT, which Cranelift cannot emit, on any processor.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::simplifier::{Magic, Simplifier, Work};
use crate::compile::heap::Numbers;
use crate::compile::ir::{Op, Operand};

/// The squares that one table serves.
const MOST_SQUARES: u32 = 8;
/// The multipliers that are tried for each size of table.
const TRIES: usize = 1_500;

fn subsets(set: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(set), move |&subset| subset.checked_sub(1).map(|less| less & set))
}

/// A multiplier and a shift that tell the subsets of `shape` apart, with at most two spare bits.
fn search(shape: u64, steps: &mut usize) -> Option<(u64, u32)> {
    let (mut random, squares) = (ChaCha8Rng::seed_from_u64(0), shape.count_ones());
    let shifts = (squares..=squares + 2).flat_map(|bits| std::iter::repeat_n(64 - bits, TRIES));
    let mut candidates = shifts.map(|shift| {
        (random.random::<[u64; 3]>().into_iter().fold(!0, |sparse, bits| sparse & bits), shift)
    });
    candidates.find(|&(multiplier, shift)| {
        *steps += 1;
        let mut seen = [false; 4 << MOST_SQUARES];
        subsets(shape).all(|subset| {
            !std::mem::replace(&mut seen[(subset.wrapping_mul(multiplier) >> shift) as usize], true)
        })
    })
}

impl Simplifier<'_, '_> {
    pub(super) fn digits(&mut self, region: u64, bits: Operand, base: i64) -> Operand {
        let (lowest, squares) = (region.trailing_zeros() % 64, region.count_ones());
        let (shape, word) = (region >> lowest, |word: u64| Operand::Const(word as i64));
        let moved = self.compute(Op::UnsignedShiftRight, &[bits, word(lowest.into())]);
        let subset = self.compute(Op::And, &[moved, word(shape)]);
        if squares <= 1 {
            return subset;
        }
        if let Some(magic) = self.magic(shape, base) {
            let product = self.compute(Op::Mul, &[subset, word(magic.multiplier)]);
            let place = self.compute(Op::UnsignedShiftRight, &[product, word(magic.shift.into())]);
            return self.compute(Op::Entry, &[Operand::Const(magic.level), place]);
        }
        let first = if squares > MOST_SQUARES { MOST_SQUARES } else { squares / 2 };
        let rest = (0..first).fold(region, |rest, _| rest & (rest - 1));
        let [low, high] = [region ^ rest, rest].map(|part| self.digits(part, bits, base));
        let high = self.compute(Op::Mul, &[high, Operand::Const(base.pow(first))]);
        self.compute(Op::Add, &[low, high])
    }

    fn magic(&mut self, shape: u64, base: i64) -> Option<Magic> {
        (shape.count_ones() <= MOST_SQUARES).then_some(())?;
        let Work { magics, tables, steps, .. } = &mut *self.work;
        *magics.entry((shape, base)).or_insert_with(|| {
            let (multiplier, shift) = search(shape, steps)?;
            let mut table = vec![0; 1 << (64 - shift)];
            for subset in subsets(shape) {
                table[(subset.wrapping_mul(multiplier) >> shift) as usize] =
                    Op::Digits.apply(&[shape as i64, subset as i64, base])?;
            }
            let length = table.len();
            let view = tables.view(Numbers::Lookup(table.into()), &[length])?;
            Some(Magic { multiplier, shift, level: view >> 32 })
        })
    }
}

//! Operations on sums.

use smallvec::SmallVec;

use super::folder::Folder;
use super::sum::{self, Bit, Source, Sum, Unknown};
use crate::compile::ir::{FALSE, Op, Operand, Operands, Plane};
use crate::compile::simplify::range::Range;
use crate::compile::simplify::values::unchecked;

pub type Sums = SmallVec<[Sum; 4]>;

/// An integer from before the loop is checked to be within this, if nothing else bounds it.
const ASSUMED_RANGE: Range = Range::new(-(1 << 40), 1 << 40);
/// The operations, for each limb, that may move out of the loop because they never change in it.
const MOST_HOISTED: usize = 120;

/// The place of `item` in `list`, to which it is added if need be.
fn place_in<T: PartialEq, N: TryFrom<usize>>(list: &mut Vec<T>, item: T) -> Option<N> {
    let place = list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    });
    place.try_into().ok()
}

impl Folder<'_, '_, '_> {
    /// An operand of the code before the loop.
    pub(super) fn import(&mut self, operand: Operand) -> Option<Sum> {
        let range = self.outer.range(operand);
        Some(match range.constant() {
            Some(constant) => constant.into(),
            None if range == Range::FLAG => {
                Bit { source: Source::Flags, square: place_in(&mut self.flags, operand)? }.into()
            }
            None => Unknown::Outer(place_in(&mut self.unknowns, operand)?).into(),
        })
    }

    pub(super) fn reduced(&mut self, sums: &[Sum]) -> Option<Sums> {
        self.step(sums.iter().map(|sum| sum.terms().len()).sum())?;
        sums.iter().map(|sum| sum.given(|bit| self.known(bit))).collect()
    }

    /// Nothing if the sum might not fit in a word.
    pub(super) fn bounds(&self, sum: &Sum) -> Option<Range> {
        let (mut low, mut high) = (i128::from(sum.constant), i128::from(sum.constant));
        for &(product, factor) in sum.terms() {
            let unknown = match product.unknown {
                None => Range::only(1),
                Some(Unknown::Outer(index)) => self.outer.range(self.unknowns[usize::from(index)]),
                Some(Unknown::Subtotal(index)) => self.subtotals[usize::from(index)].1,
            };
            let whole = if product.bits().next().is_some() {
                unknown.hull(Range::only(0))
            } else {
                unknown
            };
            let (least, most) = Range::exact(Op::Mul, whole, Range::only(factor));
            (low, high) = (low + least, high + most);
        }
        Range::fitting(low, high)
    }

    pub(super) fn evaluate(&mut self, op: Op, operands: &[Sum]) -> Option<Sum> {
        if let Some(constants) = sum::constants(operands) {
            if let Some(result) = self.outer.on_constants(op, &constants) {
                return Some(result.into());
            } else if let (Op::Holds(plane), &[square]) = (op, &constants[..]) {
                return self.holds(plane, square as u8);
            }
        }
        let operands = self.reduced(operands)?;
        match (op, &operands[..]) {
            (Op::Add | Op::CheckedAdd, [a, b]) => return self.linear(a, 1, b),
            (Op::Sub | Op::CheckedSub, [a, b]) => return self.linear(a, -1, b),
            (Op::Mul | Op::CheckedMul, [a, b] | [b, a]) if b.terms().is_empty() => {
                return self.linear(&0.into(), b.constant, a);
            }
            (Op::ToInt32, [a]) if self.bounds(a).is_some_and(|a| a.is_within(Range::INT32)) => {
                return Some(a.clone());
            }
            (Op::Select, [flag, a, b]) if flag.terms().is_empty() => {
                return Some(if flag.constant != 0 { a.clone() } else { b.clone() });
            }
            (Op::Member, [square, limbs @ ..]) if square.terms().is_empty() => {
                return self.member(square.constant, limbs);
            }
            _ => {}
        }
        if let Some(result) =
            sum::constants(&operands).and_then(|c| self.outer.on_constants(op, &c))
        {
            return Some(result.into());
        }
        match bit_to_assume(op, &operands) {
            Some(bit) => {
                let [clear, set] = self.both_ways(bit, |this| this.evaluate(op, &operands))?;
                Sum::choose(bit, &clear, &set)
            }
            None if matches!(op, Op::Holds(_)) && operands[0].terms().is_empty() => {
                self.evaluate(op, &operands)
            }
            None => self.hoist(op, &operands),
        }
    }

    fn holds(&mut self, plane: Plane, square: u8) -> Option<Sum> {
        let bit = |source| {
            let bit = Bit { square, source };
            self.known(bit).map_or_else(|| bit.into(), |truth| Sum::from(i64::from(truth)))
        };
        match plane {
            Plane::Top => Some(bit(Source::Top)),
            Plane::Bottom => Some(bit(Source::Bottom)),
            Plane::Kings => Some(bit(Source::Kings)),
            Plane::Occupied => bit(Source::Top).plus(1, &bit(Source::Bottom)),
        }
    }

    fn member(&mut self, square: i64, limbs: &[Sum]) -> Option<Sum> {
        if let Some(limb) = limbs.get(square as usize / 64)?.as_constant() {
            return Some((limb >> (square % 64) & 1).into());
        }
        let limbs = self.hoist_all(limbs)?;
        Some(
            Bit { square: square as u8, source: Source::Set(place_in(&mut self.sets, limbs)?) }
                .into(),
        )
    }

    /// `a + factor * b`, if that cannot overflow.
    fn linear(&mut self, a: &Sum, factor: i64, b: &Sum) -> Option<Sum> {
        let sum = a.plus(factor, b)?;
        // Under a flag the word may be a float, which would fail the check on every call.
        if self.bounds(&sum).is_none()
            && self.assumed.iter().all(|bit| bit.0.source != Source::Flags)
        {
            sum.unknowns().for_each(|unknown| self.require_small(unknown));
        }
        self.bounds(&sum).map(|_| sum)
    }

    fn require_small(&mut self, unknown: Unknown) {
        let Unknown::Outer(index) = unknown else { return };
        let operand = self.unknowns[usize::from(index)];
        let raised = self.outer.compute(Op::Sub, &[operand, Operand::Const(ASSUMED_RANGE.low)]);
        let fits = self
            .outer
            .compute(Op::Below, &[raised, Operand::Const(ASSUMED_RANGE.high - ASSUMED_RANGE.low)]);
        if fits != FALSE {
            self.outer.require(fits);
            self.outer.narrow(operand, ASSUMED_RANGE);
        }
    }

    /// Computes before the loop what depends only on values from before it.
    fn hoist(&mut self, op: Op, operands: &[Sum]) -> Option<Sum> {
        let operands = self.hoist_all(operands)?;
        let ranges: Vec<Range> =
            operands.iter().map(|&operand| self.outer.range(operand)).collect();
        let divides_safely = matches!(op, Op::Div | Op::Rem | Op::UnsignedDiv | Op::UnsignedRem)
            && ranges[1].low > 0;
        (op.is_harmless() || divides_safely || unchecked(op, &ranges).is_some()).then_some(())?;
        let result = self.outer.compute(op, &operands);
        let most = MOST_HOISTED * self.outer.work.geometry.limbs();
        (self.outer.size - self.size_before <= most).then(|| self.import(result))?
    }

    fn hoist_all(&mut self, sums: &[Sum]) -> Option<Operands> {
        self.step(8)?;
        sums.iter().map(|sum| self.export(sum, &mut 0)).collect()
    }
}

/// The bit to follow both ways, for an operation that is not linear.
fn bit_to_assume(op: Op, operands: &[Sum]) -> Option<Bit> {
    let deciding = if op == Op::Select { &operands[..1] } else { operands };
    // Flags alone are followed too, but with an unknown beside them the operation can be hoisted.
    let has_unknowns = operands.iter().any(|sum| sum.unknowns().next().is_some());
    let first_bit = |sum: &Sum| sum.bits().find(|bit| !has_unknowns || bit.source != Source::Flags);
    let candidates = deciding.iter().filter_map(|sum| Some((sum.terms().len(), first_bit(sum)?)));
    candidates.min().map(|(_, bit)| bit)
}

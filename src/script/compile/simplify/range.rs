//! The bounds of a word, read as a signed integer.

use crate::compile::heap::VIEW;
use crate::compile::ir::{Class, Input, Op, Routine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const FLAG: Self = Self::new(0, 1);
    pub const INT32: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    /// More than any weight or count that fits in memory.
    const COUNT: Self = Self::new(0, 1 << 40);
    /// Any offset into the heap, and any length.
    const OFFSET: Self = Self::new(0, VIEW - 1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn of_class(class: Class) -> Self {
        if class == Class::Flag { Self::FLAG } else { Self::ANY }
    }

    /// Nothing if a bound is beyond a word.
    pub fn fitting(low: i128, high: i128) -> Option<Self> {
        Some(Self::new(low.try_into().ok()?, high.try_into().ok()?))
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        (both.low <= both.high).then_some(both)
    }

    /// A range that holds both, with few steps to go before it holds everything.
    pub fn widened(self, other: Self) -> Self {
        let hull = self.hull(other);
        let step =
            |size: u64| [0, 1, 15, 1 << 10, 1 << 31].into_iter().find(|&step| size <= step as u64);
        let low = step(hull.low.min(0).unsigned_abs()).map_or(i64::MIN, |step: i64| -step);
        let high = step(hull.high.max(0) as u64).unwrap_or(i64::MAX);
        Self::new(
            if hull.low < self.low { low } else { self.low },
            if hull.high > self.high { high } else { self.high },
        )
    }

    /// The bounds of a sum, a difference or a product, were there no overflow.
    pub fn exact(op: Op, a: Self, b: Self) -> (i128, i128) {
        let at = |x: i64, y: i64| match op {
            Op::Add | Op::CheckedAdd => i128::from(x) + i128::from(y),
            Op::Sub | Op::CheckedSub => i128::from(x) - i128::from(y),
            _ => i128::from(x) * i128::from(y),
        };
        let corners = [at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)];
        corners.into_iter().fold((i128::MAX, i128::MIN), |(low, high), x| (low.min(x), high.max(x)))
    }

    /// The result of `op`, for operands within `of`. `last_square` is the board's highest bit.
    pub fn after(op: Op, of: &[Self], last_square: i64) -> Self {
        use Op::*;
        let [a, b] = [0, 1].map(|index| of.get(index).copied().unwrap_or(Self::ANY));
        match op {
            Input(input) => Self::of_input(input, last_square),
            Holds(_) | Member | FloatEqual | FloatLess | FloatAtMost => Self::FLAG,
            Select => b.hull(of[2]),
            Add | Sub | Mul => {
                let (low, high) = Self::exact(op, a, b);
                Self::fitting(low, high).unwrap_or(Self::ANY)
            }
            CheckedAdd | CheckedSub | CheckedMul => {
                let (low, high) = Self::exact(op, a, b);
                let clamp = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
                Self::new(clamp(low), clamp(high))
            }
            Abs if a.low > i64::MIN => Self::new(a.low.max(-a.high).max(0), a.high.max(-a.low)),
            Div | UnsignedDiv | Rem | UnsignedRem => Self::of_division(op, a, b),
            Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            And | Or | Xor | ShiftLeft | ShiftRight | UnsignedShiftRight => Self::of_bits(op, a, b),
            Popcount => Self::new(0, 64),
            Equal | Unequal | Less | AtMost | Below => Self::of_comparison(op, a, b),
            ToInt32 => Self::INT32,
            Length | Level(_) | NewArray { .. } | Push | Routine(self::Routine::Extract) => {
                Self::OFFSET
            }
            Routine(
                self::Routine::Mobility
                | self::Routine::Weigh
                | self::Routine::WeighGrid
                | self::Routine::Find,
            ) => Self::COUNT,
            Routine(self::Routine::Equal) => Self::FLAG,
            _ => Self::ANY,
        }
    }

    fn of_input(input: Input, last_square: i64) -> Self {
        match input {
            Input::Limb(..) => Self::ANY,
            Input::TopMoves | Input::Colour => Self::FLAG,
            Input::Ply => Self::new(0, u32::MAX.into()),
            Input::StepFrom | Input::StepTo | Input::StepCaptures => Self::new(0, last_square),
        }
    }

    fn of_division(op: Op, a: Self, b: Self) -> Self {
        let is_remainder = matches!(op, Op::Rem | Op::UnsignedRem);
        // Unsigned division is only of words that are not negative, whatever is known of them.
        let a = if matches!(op, Op::Div | Op::Rem) {
            a
        } else {
            Self::new(a.low.max(0), a.high.max(0))
        };
        match (is_remainder, b.low > 0) {
            (true, true) => Self::new(a.low.clamp(1 - b.high, 0), a.high.clamp(0, b.high - 1)),
            (true, false) => Self::new(a.low.min(0), a.high.max(0)),
            (false, true) => Self::new(
                (a.low / b.low).min(a.low / b.high),
                (a.high / b.low).max(a.high / b.high),
            ),
            (false, false) => {
                let size = a.low.saturating_abs().max(a.high.saturating_abs());
                if size == i64::MAX { Self::ANY } else { Self::new(-size, size) }
            }
        }
    }

    fn of_bits(op: Op, a: Self, b: Self) -> Self {
        let all_ones = |high: i64| ((high as u64 + 1).next_power_of_two() - 1) as i64;
        let distance = b.constant().filter(|distance| (0..64).contains(distance));
        match (op, distance) {
            (Op::And, _) if a.low >= 0 || b.low >= 0 => {
                let bound = |range: Self| if range.low >= 0 { range.high } else { i64::MAX };
                Self::new(0, bound(a).min(bound(b)))
            }
            (Op::Or | Op::Xor, _) if a.low >= 0 && b.low >= 0 => Self::new(
                if op == Op::Or { a.low.max(b.low) } else { 0 },
                all_ones(a.high.max(b.high)),
            ),
            (Op::ShiftLeft, Some(by)) => {
                Self::fitting(i128::from(a.low) << by, i128::from(a.high) << by)
                    .unwrap_or(Self::ANY)
            }
            (Op::ShiftRight, Some(by)) => Self::new(a.low >> by, a.high >> by),
            (Op::UnsignedShiftRight, Some(by)) if a.low >= 0 => {
                Self::new(a.low >> by, a.high >> by)
            }
            (Op::UnsignedShiftRight, Some(by @ 1..)) => Self::new(0, (u64::MAX >> by) as i64),
            _ => Self::ANY,
        }
    }

    fn of_comparison(op: Op, a: Self, b: Self) -> Self {
        let (always, never) = match op {
            Op::Equal => (a.constant().is_some() && a == b, a.overlap(b).is_none()),
            Op::Unequal => (a.overlap(b).is_none(), a.constant().is_some() && a == b),
            Op::Less => (a.high < b.low, a.low >= b.high),
            Op::AtMost => (a.high <= b.low, a.low > b.high),
            _ => (a.low >= 0 && a.high < b.low, b.low >= 0 && (a.high < 0 || a.low >= b.high)),
        };
        Self::new(always.into(), (!never).into())
    }
}

//! Interval arithmetic: the bounds of a result, from the bounds of the operands.

use crate::operations::{Builtin, Comparison, Operator};
use crate::types::{Numeric, Type};

/// Beyond this a float cannot count exactly, so a `long` is taken to be anything.
const EXACT: f64 = (1_u64 << 53) as f64;

/// A float is finite, and so not NaN, unless its interval is [`Interval::ANY`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Default for Interval {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Interval {
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    /// The value of code that never runs.
    pub const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);
    pub const ZERO: Self = Self::only(0.0);

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub const fn only(value: f64) -> Self {
        Self::new(value, value)
    }

    /// Every value of a type.
    pub fn of(ty: Type) -> Self {
        let signed = |bits| Self::new(-(2_f64.powi(bits)), 2_f64.powi(bits) - 1.0);
        match ty {
            Type::Number(Numeric::Byte) => signed(7),
            Type::Number(Numeric::Short) => signed(15),
            Type::CHAR => Self::new(0.0, u16::MAX.into()),
            Type::INT => signed(31),
            Type::LONG => signed(63),
            // An array's length, or an enum's ordinal.
            Type::Reference(_) => Self::new(0.0, i32::MAX.into()),
            _ => Self::ANY,
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn has(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_within(self, low: f64, high: f64) -> bool {
        self.is_empty() || low <= self.low && self.high <= high
    }

    /// Whether a type holds all of it, with no wrapping and no infinity.
    pub fn fits(self, ty: Type) -> bool {
        match ty {
            Type::LONG => self.is_within(1.0 - EXACT, EXACT - 1.0),
            Type::FLOAT => self.is_within(f32::MIN.into(), f32::MAX.into()),
            Type::DOUBLE => self.is_within(f64::MIN, f64::MAX),
            _ => self.is_within(Self::of(ty).low, Self::of(ty).high),
        }
    }

    /// What is left of it, given that the value has type `ty`.
    pub fn limited(self, ty: Type) -> Self {
        match ty {
            _ if self.fits(ty) => self,
            Type::FLOAT | Type::DOUBLE => Self::ANY,
            Type::LONG => {
                let (all, is_exact) = (Self::of(ty), |bound: f64| bound.abs() < EXACT);
                let low = if is_exact(self.low) { self.low } else { all.low };
                Self::new(low, if is_exact(self.high) { self.high } else { all.high })
            }
            _ => self.intersection(Self::of(ty)),
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn intersection(self, other: Self) -> Self {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        if both.is_empty() { Self::EMPTY } else { both }
    }

    /// Widening: drops each bound that `next` goes beyond, so that the analysis of a loop ends.
    pub fn widened(self, next: Self) -> Self {
        let low = if next.low < self.low { f64::NEG_INFINITY } else { self.low };
        Self::new(low, if next.high > self.high { f64::INFINITY } else { self.high })
    }

    /// The results of a function that never decreases.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        if self.is_empty() { self } else { Self::new(function(self.low), function(self.high)) }
    }

    /// The results of a function whose extremes are at the ends of both intervals.
    fn corners(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let pairs = [self.low, self.high].map(|x| [other.low, other.high].map(|y| function(x, y)));
        let each = pairs
            .as_flattened()
            .iter()
            .map(|&x| if x.is_nan() { Self::ANY } else { Self::only(x) });
        each.fold(Self::EMPTY, Self::hull)
    }

    pub fn plus(self, other: Self) -> Self {
        self.corners(other, |x, y| x + y)
    }

    pub fn negated(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    fn abs(self) -> Self {
        self.hull(self.negated())
            .intersection(Self::new(self.low.max(-self.high).max(0.0), f64::INFINITY))
    }

    /// The result before it is wrapped or rounded to `ty`.
    pub fn binary(self, operator: Operator, other: Self, ty: Type) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        match operator {
            Operator::Add => self.plus(other),
            Operator::Subtract => self.plus(other.negated()),
            Operator::Multiply => self.corners(other, |x, y| x * y),
            _ if ty.is_floating() && (other.has(0.0) || !self.fits(ty)) => Self::ANY,
            Operator::Divide if ty.is_floating() => self.corners(other, |x, y| x / y),
            Operator::Divide => {
                let sides = [Self::new(f64::MIN, -1.0), Self::new(1.0, f64::MAX)];
                let each = sides
                    .map(|side| self.corners(other.intersection(side), |x, y| (x / y).trunc()));
                each[0].hull(each[1])
            }
            Operator::Remainder => {
                let most = other.size() - if ty.is_integer() { 1.0 } else { 0.0 };
                self.hull(Self::ZERO).intersection(Self::new(-most, most))
            }
            _ if operator.is_bitwise() => self.bitwise(operator, other, ty),
            _ => self.shifted(operator, other, ty),
        }
    }

    fn bitwise(self, operator: Operator, other: Self, ty: Type) -> Self {
        let ceiling = |side: Self| if side.low >= 0.0 { side.high } else { f64::INFINITY };
        let both = self.hull(other);
        if operator == Operator::And && ceiling(self).min(ceiling(other)).is_finite() {
            return Self::new(0.0, ceiling(self).min(ceiling(other)));
        }
        let power = (both.size().min(EXACT) as u64 + 1).next_power_of_two() as f64;
        Self::new(if both.low >= 0.0 { 0.0 } else { -power }, power - 1.0).limited(ty)
    }

    fn shifted(self, operator: Operator, distance: Self, ty: Type) -> Self {
        let most = if ty == Type::LONG { 63.0 } else { 31.0 };
        let distance = if distance.is_within(0.0, most) { distance } else { Self::new(0.0, most) };
        let factor = distance.map(|places| 2_f64.powi(places as i32));
        match operator {
            Operator::ShiftLeft => self.corners(factor, |x, y| x * y),
            Operator::UnsignedShift if self.low < 0.0 => {
                Self::new(0.0, (2.0 * Self::of(ty).high + 1.0) / factor.low).map(f64::floor)
            }
            _ => self.corners(factor, |x, y| (x / y).floor()),
        }
    }

    /// The result of a function of numbers, before it is wrapped.
    pub fn builtin(self, function: Builtin, other: Self) -> Self {
        // Functions that are not exactly rounded may stray a little.
        let loosely = |bounds: Self| bounds.map(|x| x * 0.999).hull(bounds.map(|x| x * 1.001));
        match function {
            _ if self.is_empty() || self == Self::ANY => self,
            _ if other == Self::ANY => other,
            Builtin::Abs => self.abs(),
            Builtin::Min => self.corners(other, f64::min),
            Builtin::Max => self.corners(other, f64::max),
            Builtin::Power if self.low > 0.0 => loosely(self.corners(other, libm::pow)),
            Builtin::Power
                if other.low == other.high && other.low >= 0.0 && other.low.fract() == 0.0 =>
            {
                let most = libm::pow(self.size(), other.low).max(1.0) * 1.001;
                Self::new(if other.low % 2.0 == 0.0 { 0.0 } else { -most }, most)
            }
            Builtin::Maths("floor") => self.map(f64::floor),
            Builtin::Maths("ceiling") => self.map(f64::ceil),
            Builtin::Maths("sqrt") if self.low >= 0.0 => self.map(f64::sqrt),
            Builtin::Maths("exp") => loosely(self.map(libm::exp)),
            Builtin::Maths("ln") if self.low > 0.0 => loosely(self.map(libm::log)),
            Builtin::Maths("sin" | "cos" | "tanh") => Self::new(-1.0, 1.0),
            Builtin::Maths("hypot") => self.abs().plus(other.abs()).hull(Self::ZERO),
            _ => Self::ANY,
        }
    }

    /// The integers `x` for which `x comparison y` can hold, with `y` in `self` and `x` in `known`.
    pub fn allowing(self, comparison: Comparison, known: Self) -> Self {
        let (below, above) = (f64::NEG_INFINITY, f64::INFINITY);
        match comparison {
            Comparison::Equal => self,
            Comparison::Less => Self::new(below, self.high - 1.0),
            Comparison::LessOrEqual => Self::new(below, self.high),
            Comparison::Greater => Self::new(self.low + 1.0, above),
            Comparison::GreaterOrEqual => Self::new(self.low, above),
            Comparison::NotEqual if self == Self::only(known.low) => {
                Self::new(known.low + 1.0, above)
            }
            Comparison::NotEqual if self == Self::only(known.high) => {
                Self::new(below, known.high - 1.0)
            }
            Comparison::NotEqual => Self::ANY,
        }
    }
}

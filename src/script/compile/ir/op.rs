//! The operations of the IR, and what they give on constants.

use crate::compile::handle;
use crate::maths;

/// A bit for each square of the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plane {
    Top,
    Bottom,
    Kings,
    Occupied,
}

/// What a call is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Limb(Plane, u8),
    TopMoves,
    Ply,
    /// `getColor()`, which is fixed before any code is made.
    Colour,
    StepFrom,
    StepTo,
    StepCaptures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Input(Input),
    /// Whether a plane has a square.
    Holds(Plane),
    /// Whether a set has a square: the square, then the set's limbs.
    Member,
    /// The second operand if the first is true, else the third.
    Select,
    // These wrap around.
    Add,
    Sub,
    Mul,
    Abs,
    // These give up on overflow.
    CheckedAdd,
    CheckedSub,
    CheckedMul,
    // These follow a check of the divisor.
    Div,
    Rem,
    UnsignedDiv,
    UnsignedRem,
    /// `i64::MIN` if the power is out of range.
    Power,
    Min,
    Max,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    /// An unsigned shift by any distance, to the left if it is positive.
    Slide,
    Popcount,
    ReverseBits,
    /// A region, some bits and a base: the number that has a digit for each bit of the region, the
    /// lowest first, which is 1 where the bits have it too.
    Digits,
    /// The low 32 bits, signed.
    ToInt32,
    Equal,
    Unequal,
    Less,
    AtMost,
    /// Unsigned `Less`, which tests both bounds of an index at once.
    Below,
    ToFloat,
    /// A float's whole part, saturating.
    ToInt,
    /// An integer as the nearest 32-bit float, and the same for a float.
    ToFloat32,
    FloatRound32,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatRem,
    FloatPower,
    FloatNeg,
    FloatAbs,
    FloatSqrt,
    FloatEqual,
    FloatLess,
    FloatAtMost,
    /// A place in `maths::UNARY`.
    Unary(u8),
    /// A place in `maths::BINARY`.
    Binary(u8),
    /// An array of the items whose words follow. One that is `frozen` will never be changed.
    NewArray {
        frozen: bool,
    },
    Length,
    /// One word of an array's item, the tag being word 0: the array, then a valid index.
    Item(u8),
    /// The array, a valid index, then that word of the item.
    Store(u8),
    /// The array, then the item's words. Gives the array, which may have moved.
    Push,
    /// The array, then a length no greater than it has.
    Shorten,
    /// A word of the level with this number, for a view.
    Level(LevelPart),
    /// A level's number, and a valid place among its numbers.
    Entry,
    Routine(Routine),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LevelPart {
    Length,
    Span,
    Tag,
}

/// An operation too long to write inline. Each takes up to three words and gives one, which is
/// negative to give up, if it may. An item is passed as an array that holds it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// Whether the side is the top one.
    Mobility,
    /// Whether the side is the top one: the first limb of its targets. The context keeps the rest.
    Targets,
    /// The same side, a limb's number, and the result of `Targets`, so that this runs after it.
    TargetsLimb,
    /// An array, and whether views count in full.
    Weigh,
    /// An array of arrays with no views or records in it, and its number of dimensions.
    WeighGrid,
    /// An array, a start and a length: a copy of that part, and of all inside it but views.
    Extract,
    /// An array and a number of items to make room for.
    Reserve,
    /// An array, a length and an item.
    Pad,
    Append,
    /// An array, an index and an item.
    Insert,
    /// An array and a valid index.
    Remove,
    Reverse,
    Sort,
    Dedup,
    /// An array and an item: one more than its index.
    Find,
    Equal,
    /// An array of sets, a view, and the view of a bias or else 0: a layer.
    SumRows,
    /// The same, from a layer in place of the sets.
    Dense,
    /// A layer and a valid index: a float.
    LayerUnit,
    /// An array and an index, of which the first must be in use and hold the second.
    CheckBounds,
    /// The same for a level's number and a place.
    CheckEntry,
}

impl Routine {
    /// Whether it only asks the rules about the position.
    fn asks_the_rules(self) -> bool {
        matches!(self, Self::Mobility | Self::Targets | Self::TargetsLimb)
    }

    pub fn may_give_up(self) -> bool {
        !self.asks_the_rules() && self != Self::LayerUnit
    }
}

impl Op {
    /// The function at this place in `maths::UNARY`.
    pub fn unary(place: usize) -> Self {
        if maths::UNARY[place].0 == "sqrt" { Self::FloatSqrt } else { Self::Unary(place as u8) }
    }

    /// Whether the result depends on the operands and the position alone.
    pub fn is_repeatable(self) -> bool {
        use Op::*;
        match self {
            Routine(routine) => routine.asks_the_rules(),
            _ => !matches!(self, NewArray { .. } | Length | Item(_) | Store(_) | Push | Shorten),
        }
    }

    /// Whether it must run even if its result is not used.
    pub fn has_effect(self) -> bool {
        use Op::*;
        match self {
            Routine(self::Routine::Weigh | self::Routine::WeighGrid | self::Routine::Extract) => {
                false
            }
            Routine(routine) => routine.may_give_up(),
            _ => matches!(self, CheckedAdd | CheckedSub | CheckedMul | Store(_) | Push | Shorten),
        }
    }

    pub fn takes_floats(self) -> bool {
        use Op::*;
        let compares = matches!(self, FloatEqual | FloatLess | FloatAtMost);
        let is_arithmetic = matches!(self, FloatAdd | FloatSub | FloatMul | FloatDiv | FloatRem);
        let is_function = matches!(self, FloatPower | FloatSqrt | Unary(_) | Binary(_));
        compares
            || is_arithmetic
            || is_function
            || matches!(self, ToInt | FloatRound32 | FloatNeg | FloatAbs)
    }

    /// Whether it is quick, and safe on any operands, so that it can run ahead of a branch.
    pub fn is_harmless(self) -> bool {
        use Op::*;
        let is_slow = matches!(
            self,
            Power | FloatRem | FloatPower | Unary(_) | Binary(_) | Digits | Routine(_)
        );
        let can_trap = matches!(self, Div | Rem | UnsignedDiv | UnsignedRem | Level(_) | Entry);
        self.is_repeatable() && !self.has_effect() && !is_slow && !can_trap
    }

    /// The result on constant operands; nothing if it gives up or needs more than them.
    pub fn apply(self, operands: &[i64]) -> Option<i64> {
        use Op::*;
        let (a, b) = (*operands.first()?, operands.get(1).copied().unwrap_or(0));
        Some(match self {
            Member => operands.get(1 + (a as usize >> 6))? >> (a & 63) & 1,
            Select => operands[if a != 0 { 1 } else { 2 }],
            Add => a.wrapping_add(b),
            Sub => a.wrapping_sub(b),
            Mul => a.wrapping_mul(b),
            Abs => a.wrapping_abs(),
            CheckedAdd => a.checked_add(b)?,
            CheckedSub => a.checked_sub(b)?,
            CheckedMul => a.checked_mul(b)?,
            Div | UnsignedDiv => a.checked_div(b)?,
            Rem | UnsignedRem => a.checked_rem(b)?,
            Power => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)).unwrap_or(i64::MIN),
            Min => a.min(b),
            Max => a.max(b),
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            ShiftLeft => a << (b & 63),
            ShiftRight => a >> (b & 63),
            UnsignedShiftRight => (a as u64 >> (b & 63)) as i64,
            Slide if b.unsigned_abs() > 63 => 0,
            Slide => (if b < 0 { a as u64 >> -b } else { (a as u64) << b }) as i64,
            Popcount => a.count_ones().into(),
            ReverseBits => a.reverse_bits(),
            Digits => {
                let places = (0..64).rev().filter(|place| a >> place & 1 == 1);
                places.fold(0_i64, |sum, place| {
                    sum.wrapping_mul(operands[2]).wrapping_add(b >> place & 1)
                })
            }
            ToInt32 => (a as i32).into(),
            ToFloat32 => f64::from(a as f32).to_bits() as i64,
            Equal => (a == b).into(),
            Unequal => (a != b).into(),
            Less => (a < b).into(),
            AtMost => (a <= b).into(),
            Below => ((a as u64) < b as u64).into(),
            ToFloat => (a as f64).to_bits() as i64,
            _ => {
                let floats = [a, b].map(|bits| f64::from_bits(bits as u64));
                // A weight that is being learnt is not a constant.
                floats.iter().all(|&x| handle::number_of(x).is_none()).then_some(())?;
                self.apply_to_floats(floats[0], floats[1])?
            }
        })
    }

    #[inline(always)]
    pub fn apply_to_floats(self, x: f64, y: f64) -> Option<i64> {
        use Op::*;
        let result = match self {
            ToInt => return Some(x as i64),
            FloatEqual => return Some((x == y).into()),
            FloatLess => return Some((x < y).into()),
            FloatAtMost => return Some((x <= y).into()),
            FloatRound32 => (x as f32).into(),
            FloatAdd => x + y,
            FloatSub => x - y,
            FloatMul => x * y,
            FloatDiv => x / y,
            FloatRem => x % y,
            FloatPower => libm::pow(x, y),
            FloatNeg => -x,
            FloatAbs => x.abs(),
            FloatSqrt => x.sqrt(),
            Unary(index) => maths::UNARY[usize::from(index)].1(x),
            Binary(index) => maths::BINARY[usize::from(index)].1(x, y),
            _ => return None,
        };
        Some(result.to_bits() as i64)
    }
}

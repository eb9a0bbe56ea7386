//! The compiler's own language: structured control flow over 64-bit words.
//!
//! Rhai's types are gone by now. Each operation says how it reads its words, and anything that
//! would be an error in Rhai *gives up*: the call ends, and the interpreter repeats it.

mod lifetimes;
mod print;
mod verify;

use smallvec::SmallVec;

pub use lifetimes::Lifetimes;
pub use verify::{verify, verify_function};

use crate::script::maths;

/// A value that is set once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Temp(pub usize);

/// A variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

/// A place in [`Program::functions`].
pub type FunctionId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operand {
    Const(i64),
    Temp(Temp),
}

pub type Operands = SmallVec<[Operand; 4]>;

pub const FALSE: Operand = Operand::Const(0);
pub const TRUE: Operand = Operand::Const(1);

impl Operand {
    pub fn float(value: f64) -> Self {
        Self::Const(value.to_bits() as i64)
    }

    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Const(value) => Some(value),
            Self::Temp(_) => None,
        }
    }

    pub fn temp(self) -> Option<Temp> {
        match self {
            Self::Const(_) => None,
            Self::Temp(temp) => Some(temp),
        }
    }
}

/// What a variable or a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Any word, even a float's bits.
    Word,
    /// 0 or 1.
    Flag,
    /// The kind of a mixed value.
    Tag,
    Float,
}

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
    Equal,
    Unequal,
    Less,
    AtMost,
    /// Unsigned `Less`, which tests both bounds of an index at once.
    Below,
    ToFloat,
    /// A float's whole part, saturating.
    ToInt,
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
    /// The array, a valid index, then the item's words.
    Store,
    /// The array, then the item's words. Gives the array, which may have moved.
    Push,
    /// The array, then a length no greater than it has.
    Shorten,
    Routine(Routine),
}

/// An operation too long to write inline. Each takes up to three words and gives one, which is negative to give up. An item is passed as
/// an array that holds it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// Whether the side is the top one.
    Mobility,
    Weigh,
    /// An array, a start and a length: a copy of that part, and of every array inside it.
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
    /// An array and an index, of which the first must be in use and hold the second.
    CheckBounds,
}

impl Op {
    /// Whether the result depends on the operands and the position alone.
    pub fn is_repeatable(self) -> bool {
        use Op::*;
        match self {
            Routine(routine) => routine == self::Routine::Mobility,
            _ => !matches!(self, NewArray { .. } | Length | Item(_) | Store | Push | Shorten),
        }
    }

    /// Whether it must run even if its result is not used.
    pub fn has_effect(self) -> bool {
        use Op::*;
        match self {
            Routine(self::Routine::Mobility | self::Routine::Weigh | self::Routine::Extract) => {
                false
            }
            Routine(_) => true,
            _ => matches!(self, CheckedAdd | CheckedSub | CheckedMul | Store | Push | Shorten),
        }
    }

    /// Whether it is quick, and safe on any operands, so that it can run ahead of a branch.
    pub fn is_harmless(self) -> bool {
        use Op::*;
        let is_slow =
            matches!(self, Power | FloatRem | FloatPower | Unary(_) | Binary(_) | Routine(_));
        let divides = matches!(self, Div | Rem | UnsignedDiv | UnsignedRem);
        self.is_repeatable() && !self.has_effect() && !is_slow && !divides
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
            Equal => (a == b).into(),
            Unequal => (a != b).into(),
            Less => (a < b).into(),
            AtMost => (a <= b).into(),
            Below => ((a as u64) < b as u64).into(),
            ToFloat => (a as f64).to_bits() as i64,
            _ => self.apply_to_floats(f64::from_bits(a as u64), f64::from_bits(b as u64))?,
        })
    }

    fn apply_to_floats(self, x: f64, y: f64) -> Option<i64> {
        use Op::*;
        let result = match self {
            ToInt => return Some(x as i64),
            FloatEqual => return Some((x == y).into()),
            FloatLess => return Some((x < y).into()),
            FloatAtMost => return Some((x <= y).into()),
            FloatAdd => x + y,
            FloatSub => x - y,
            FloatMul => x * y,
            FloatDiv => x / y,
            FloatRem => x % y,
            FloatPower => x.powf(y),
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

#[derive(Clone, Debug)]
pub enum Stmt {
    Set(Temp, Op, Operands),
    Get(Temp, Cell),
    Put(Cell, Operand),
    /// Says that a variable will not be read again, which keeps the simplifier's state small.
    Forget(Cell),
    /// Gives up unless the operand is true.
    Require(Operand),
    /// Gives up if this much fuel is not left.
    Spend(Operand),
    If(Operand, Block, Block),
    /// A block that can be left early.
    Scope(Label, Block),
    Leave(Label),
    Loop(Turns, Block),
    Call {
        function: FunctionId,
        arguments: Operands,
        results: Vec<Temp>,
    },
}

#[derive(Clone, Debug)]
pub enum Turns {
    Forever,
    /// From `from` by `step`, stopping short of `to`, without overflow; at most `most` turns.
    Count {
        counter: Temp,
        from: Operand,
        to: Operand,
        step: Operand,
        most: Option<u64>,
    },
    /// The squares of a set, in reading order.
    Members {
        square: Temp,
        limbs: Operands,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Stmt>,
    /// The variables that mean nothing outside it.
    pub cells: Vec<Cell>,
    /// In a simplified loop, the variables that keep their values from one turn to the next.
    pub carried: Vec<Cell>,
    /// At least the operations that the interpreter would count for the block's own statements.
    pub fuel: u64,
}

impl Stmt {
    /// The operands that this statement itself reads.
    pub fn operands(&self) -> Operands {
        match self {
            Self::Set(_, _, operands)
            | Self::Call { arguments: operands, .. }
            | Self::Loop(Turns::Members { limbs: operands, .. }, _) => operands.clone(),
            Self::Put(_, one) | Self::Require(one) | Self::Spend(one) | Self::If(one, ..) => {
                [*one].into_iter().collect()
            }
            Self::Loop(Turns::Count { from, to, step, .. }, _) => {
                [*from, *to, *step].into_iter().collect()
            }
            Self::Get(..) | Self::Forget(_) | Self::Scope(..) | Self::Leave(_) | Self::Loop(..) => {
                Operands::new()
            }
        }
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = &Block> {
        let (first, second) = match self {
            Self::If(_, then, otherwise) => (Some(then), Some(otherwise)),
            Self::Scope(_, body) | Self::Loop(_, body) => (Some(body), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let (first, second) = match self {
            Self::If(_, then, otherwise) => (Some(then), Some(otherwise)),
            Self::Scope(_, body) | Self::Loop(_, body) => (Some(body), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The temps that this statement itself sets.
    pub fn results(&self) -> &[Temp] {
        match self {
            Self::Set(temp, ..)
            | Self::Get(temp, _)
            | Self::Loop(Turns::Count { counter: temp, .. }, _)
            | Self::Loop(Turns::Members { square: temp, .. }, _) => std::slice::from_ref(temp),
            Self::Call { results, .. } => results,
            _ => &[],
        }
    }
}

impl Block {
    /// Calls `visit` on every statement, however deep.
    pub fn walk(&self, visit: &mut impl FnMut(&Stmt)) {
        for statement in &self.statements {
            visit(statement);
            statement.blocks().for_each(|block| block.walk(visit));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The first temps.
    pub parameters: Vec<Class>,
    /// Read when the body ends.
    pub results: Vec<Cell>,
    pub temps: usize,
    pub cells: Vec<Class>,
    pub body: Block,
    /// Whether inlining it would never end.
    pub recursive: bool,
}

#[derive(Debug, Default)]
pub struct Program {
    pub functions: Vec<Function>,
    /// Functions of no parameters that give one float, NaN being an error.
    pub entries: Vec<FunctionId>,
}

//! The compiler's own language: structured control flow over 64-bit words.
//!
//! Rhai's types are gone by now. Each operation says how it reads its words, and an error
//! that no `try` catches *gives up*: the call ends, and the interpreter repeats it.

mod estimates;
mod lanes;
mod lifetimes;
mod op;
mod print;
mod verify;

use smallvec::SmallVec;

pub use lanes::{Lane, Lanes};
pub use lifetimes::Lifetimes;
pub use op::{Input, LevelPart, Op, Plane, Routine};
pub use verify::{verify, verify_function};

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

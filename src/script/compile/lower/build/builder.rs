//! Writes the operations and checks of one function.
//!
//! When a check fails, compiled code *gives up*, or inside `try` goes to the handler. Giving up is
//! always safe, since the interpreter then repeats the call. Going to a handler is right only for
//! what is surely an error in Rhai, so overflow and every doubtful case still give up.

use std::collections::HashMap;

use plylab_engine::board::Geometry;
use plylab_engine::games::Properties;
use rhai::Position;

use super::code::{Code, Slot};
use super::fuel;
use super::pool::ConstantPool;
use super::value::Value;
use crate::compile::analysis::Analysis;
use crate::compile::budget::{self, Budget};
use crate::compile::heap::Kind;
use crate::compile::infer::ProgramTypes;
use crate::compile::ir::{Block, FALSE, Input, Label, Op, Operand, Stmt, TRUE};
use crate::error::Fault;

/// The error is why the script must be interpreted.
pub type Lowered<T = Value> = Result<T, Fault>;

pub struct Builder<'a> {
    pub analysis: &'a Analysis<'a>,
    pub types: &'a ProgramTypes,
    pub pool: &'a mut ConstantPool,
    pub budget: &'a mut Budget,
    pub code: Code,
    /// The 64-bit words in a set of squares.
    pub limbs: usize,
    /// The length of each literal array that nothing will change.
    pub lengths: HashMap<Operand, usize>,
    /// Where an error goes, inside `try`.
    pub catcher: Option<Exit>,
    /// The place being lowered, for errors.
    pub at: Position,
}

/// A way out of some code, with a value.
#[derive(Clone)]
pub struct Exit {
    pub label: Label,
    pub value: Slot,
}

impl<'a> Builder<'a> {
    /// For the definition at `source` in the script's tree.
    pub fn new(
        analysis: &'a Analysis<'a>,
        types: &'a ProgramTypes,
        pool: &'a mut ConstantPool,
        budget: &'a mut Budget,
        source: usize,
    ) -> Self {
        let limbs = analysis.subject.rules.geometry().limbs();
        Self {
            analysis,
            types,
            pool,
            budget,
            code: Code::new(limbs),
            limbs,
            lengths: HashMap::new(),
            catcher: None,
            at: analysis.tree.definition(source).at,
        }
    }

    /// A builder for another function of the same script.
    pub fn for_function(&mut self, source: usize) -> Builder<'_> {
        Builder::new(self.analysis, self.types, self.pool, self.budget, source)
    }

    pub fn check_size(&mut self) -> Lowered<()> {
        self.budget.spend(1 + std::mem::take(&mut self.code.size));
        self.budget.check(self.at)
    }

    pub fn unsupported(&self, what: &str) -> Fault {
        budget::unsupported(self.at, what)
    }

    /// For a type that inference should have found. It is a bug in plylab, but the script can
    /// still be interpreted.
    pub fn unforeseen_type(&self) -> Fault {
        Fault::new(self.at, "a value here has a type that the compiler failed to foresee")
    }

    /// Puts a value in a slot that was made with an inferred type, which must therefore not grow.
    pub fn put_as_inferred(&mut self, slot: &mut Slot, value: &Value) -> Lowered<()> {
        let inferred = slot.ty.clone();
        self.code.put(slot, value);
        if slot.ty == inferred { Ok(()) } else { Err(self.unforeseen_type()) }
    }

    pub fn geometry(&self) -> &'a Geometry {
        self.analysis.subject.rules.geometry()
    }

    pub fn rows(&self) -> Operand {
        Operand::Const(self.geometry().rows().into())
    }

    pub fn columns(&self) -> Operand {
        Operand::Const(self.geometry().columns().into())
    }

    /// `getSize`, which fails on an oblong board.
    pub fn size(&mut self) -> Value {
        if self.geometry().size().is_square() { Value::int(self.rows()) } else { self.fail() }
    }

    pub fn stride(&self) -> i64 {
        self.geometry().stride().into()
    }

    pub fn game(&self) -> &'static Properties {
        self.analysis.subject.rules.properties()
    }

    pub fn input(&mut self, input: Input) -> Operand {
        self.op(Op::Input(input), &[])
    }

    pub fn op(&mut self, op: Op, operands: &[Operand]) -> Operand {
        if matches!(op, Op::FloatRem | Op::FloatPower | Op::Unary(_) | Op::Binary(_)) {
            self.code.charge(fuel::SLOW_MATHS);
        }
        self.code.op(op, operands)
    }

    pub fn not(&mut self, flag: Operand) -> Operand {
        self.op(Op::Xor, &[flag, TRUE])
    }

    pub fn leave(&mut self, label: Label) -> Lowered<()> {
        self.code.write(Stmt::Leave(label));
        Ok(())
    }

    /// Counts a turn, and gives how many came before it.
    pub fn next_index(&mut self, count: &mut Slot) -> Operand {
        let index = self.code.get(count).word(0);
        let next = Value::int(self.op(Op::Add, &[index, TRUE]));
        self.code.put(count, &next);
        index
    }

    pub fn is(&mut self, value: &Value, kind: Kind) -> Operand {
        if value.ty.is_mixed() && value.ty.may_be(kind) {
            self.op(Op::Equal, &[value.tag, Operand::Const(kind as i64)])
        } else {
            Operand::Const(value.ty.may_be(kind).into())
        }
    }

    pub fn int(&mut self, value: &Value) -> Operand {
        self.expect(value, Kind::Int).word(0)
    }

    pub fn flag(&mut self, value: &Value) -> Operand {
        self.expect(value, Kind::Bool).word(0)
    }

    /// Leaves the call to the interpreter.
    pub fn give_up(&mut self) -> Value {
        self.code.write(Stmt::Require(FALSE));
        Value::never()
    }

    /// Gives up unless `op` says true.
    pub fn require(&mut self, op: Op, operands: &[Operand]) {
        let holds = self.op(op, operands);
        self.code.write(Stmt::Require(holds));
    }

    /// An error that a script can catch.
    pub fn fail(&mut self) -> Value {
        self.throw(&Value::new(Kind::Error, &[]))
    }

    /// Fails unless `op` says true.
    pub fn check(&mut self, op: Op, operands: &[Operand]) {
        let holds = self.op(op, operands);
        self.check_flag(holds);
    }

    pub fn check_flag(&mut self, holds: Operand) {
        if holds == FALSE {
            self.fail();
            return;
        } else if self.catcher.is_none() {
            return self.code.write(Stmt::Require(holds));
        }
        self.code.open();
        self.fail();
        let otherwise = self.code.close();
        self.code.write(Stmt::If(holds, Block::default(), otherwise));
    }

    /// For values of kinds that an operation does not take. Rhai can do more with strings, ranges
    /// and errors than compiled code knows of.
    pub fn mismatch(&mut self, values: &[&Value]) -> Value {
        if values.iter().any(|value| is_doubtful(value)) { self.give_up() } else { self.fail() }
    }

    /// `value` as a `kind`, failing if it is not one.
    pub fn expect(&mut self, value: &Value, kind: Kind) -> Value {
        match self.is(value, kind) {
            TRUE => {}
            is_one if is_doubtful(value) => self.code.write(Stmt::Require(is_one)),
            is_one => self.check_flag(is_one),
        }
        value.narrowed(kind, self.limbs)
    }

    pub fn throw(&mut self, value: &Value) -> Value {
        let Some(catcher) = &mut self.catcher else { return self.give_up() };
        self.code.put(&mut catcher.value, value);
        self.code.write(Stmt::Leave(catcher.label));
        Value::never()
    }

    /// For a use of a value that has no compiled form. It may be valid for a string or a range,
    /// which then needs the interpreter; for anything else it is an error.
    pub fn refuse(&mut self, usage: &str, value: &Value) -> Lowered {
        match value.ty.kinds().find(|kind| matches!(kind, Kind::Name | Kind::Text | Kind::Range)) {
            Some(Kind::Range) => Err(self.unsupported(&format!("{usage} a range"))),
            Some(_) => Err(self.unsupported(&format!("{usage} a string"))),
            None => Ok(self.mismatch(&[value])),
        }
    }
}

/// Whether Rhai may allow more of this value than compiled code knows of.
fn is_doubtful(value: &Value) -> bool {
    use Kind::*;
    value.ty.kinds().any(|kind| matches!(kind, Name | Text | Range | Steps | FloatSteps | Error))
}

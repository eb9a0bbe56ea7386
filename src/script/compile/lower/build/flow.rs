//! Branches and loops, whose insides are written by closures.

use super::builder::{Builder, Exit, Lowered};
use super::code::Slot;
use super::value::Value;
use crate::compile::heap::Kind;
use crate::compile::ir::{Block, Label, Operand, Stmt, Turns};
use crate::compile::types::Type;

/// Anything that has a [`Builder`] can write nested code. Each closure is given that thing back,
/// so that it can go on with all that it knows.
pub trait Flow<'a>: Sized {
    fn builder(&mut self) -> &mut Builder<'a>;

    fn block(&mut self, fill: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<Block> {
        self.builder().code.open();
        fill(self)?;
        Ok(self.builder().code.close())
    }

    fn scope(&mut self, label: Label, fill: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let block = self.block(fill)?;
        self.builder().code.write(Stmt::Scope(label, block));
        Ok(())
    }

    fn when(&mut self, flag: Operand, then: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let then = self.block(then)?;
        self.builder().code.write(Stmt::If(flag, then, Block::default()));
        Ok(())
    }

    fn leave_when(&mut self, flag: Operand, label: Label) -> Lowered<()> {
        self.when(flag, |flow| flow.builder().leave(label))
    }

    fn put(&mut self, slot: &mut Slot, make: impl FnOnce(&mut Self) -> Lowered) -> Lowered<()> {
        let value = make(self)?;
        self.builder().code.put(slot, &value);
        Ok(())
    }

    /// Lowers only one side if the flag is a constant.
    fn either(
        &mut self,
        flag: Operand,
        then: impl FnOnce(&mut Self) -> Lowered,
        otherwise: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        if let Operand::Const(truth) = flag {
            return if truth != 0 { then(self) } else { otherwise(self) };
        }
        let mut slot = self.builder().code.slot(Type::NEVER);
        let then = self.block(|flow| flow.put(&mut slot, then))?;
        let otherwise = self.block(|flow| flow.put(&mut slot, otherwise))?;
        self.builder().code.write(Stmt::If(flag, then, otherwise));
        Ok(self.builder().code.take(slot))
    }

    /// The value that `fill` puts in a slot before it ends or leaves by the label.
    fn outcome(
        &mut self,
        fill: impl FnOnce(&mut Self, &mut Slot, Label) -> Lowered<()>,
    ) -> Lowered {
        let (mut slot, done) = (self.builder().code.slot(Type::NEVER), self.builder().code.label());
        self.scope(done, |flow| fill(flow, &mut slot, done))?;
        Ok(self.builder().code.take(slot))
    }

    /// Lowers `each` once for every kind that `value` may have.
    fn cases(
        &mut self,
        value: &Value,
        mut each: impl FnMut(&mut Self, Value) -> Lowered,
    ) -> Lowered {
        let kinds: Vec<Kind> = value.ty.kinds().collect();
        self.cases_among(value, &kinds, &mut each)
    }

    fn cases_among(
        &mut self,
        value: &Value,
        kinds: &[Kind],
        each: &mut dyn FnMut(&mut Self, Value) -> Lowered,
    ) -> Lowered {
        match kinds {
            [] => Ok(self.builder().give_up()),
            [only] => {
                let case = value.narrowed(*only, self.builder().limbs);
                each(self, case)
            }
            [first, rest @ ..] => {
                let (is_first, mut slot) =
                    (self.builder().is(value, *first), self.builder().code.slot(Type::NEVER));
                let mut arm = |flow: &mut Self, kinds: &[Kind]| {
                    flow.block(|flow| {
                        flow.put(&mut slot, |flow| flow.cases_among(value, kinds, each))
                    })
                };
                let choice = Stmt::If(is_first, arm(self, &[*first])?, arm(self, rest)?);
                self.builder().code.write(choice);
                Ok(self.builder().code.take(slot))
            }
        }
    }

    fn turns(&mut self, turns: Turns, fill: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let block = self.block(fill)?;
        self.builder().code.write(Stmt::Loop(turns, block));
        Ok(())
    }

    /// Loops from `from` by `step`, stopping short of `to`.
    fn count(
        &mut self,
        [from, to, step]: [Operand; 3],
        fill: impl FnOnce(&mut Self, Operand) -> Lowered<()>,
    ) -> Lowered<()> {
        let counter = self.builder().code.temp();
        let turns = Turns::Count { counter, from, to, step, most: None };
        self.turns(turns, |flow| fill(flow, Operand::Temp(counter)))
    }

    /// The value of `tried`, or `otherwise` if it fails.
    fn or_on_error(
        &mut self,
        otherwise: &Value,
        tried: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        self.outcome(|flow, value, done| {
            let label = flow.builder().code.label();
            let catcher = Exit { label, value: flow.builder().code.slot(Type::NEVER) };
            let outer = flow.builder().catcher.replace(catcher);
            flow.scope(label, |flow| {
                flow.put(value, tried)?;
                flow.builder().leave(done)
            })?;
            flow.builder().catcher = outer;
            flow.builder().code.put(value, otherwise);
            Ok(())
        })
    }

    /// Lowers code whose errors would leave a change half made, so that they give up.
    fn uncaught<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let catcher = self.builder().catcher.take();
        let lowered = lower(self);
        self.builder().catcher = catcher;
        lowered
    }
}

impl<'a> Flow<'a> for Builder<'a> {
    fn builder(&mut self) -> &mut Self {
        self
    }
}

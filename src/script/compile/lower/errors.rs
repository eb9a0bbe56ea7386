//! Errors: giving up, and inside `try` going to the handler instead.
//!
//! Giving up is always safe, since the interpreter then repeats the call. Going to a handler is
//! right only for what is surely an error in Rhai, so overflow and every doubt still give up.

use super::*;

impl Body<'_, '_> {
    /// Leaves the call to the interpreter.
    pub(super) fn give_up(&mut self) -> Value {
        self.code.write(Stmt::Require(FALSE));
        Value::never()
    }

    /// Gives up unless `op` says true.
    pub(super) fn require(&mut self, op: Op, operands: &[Operand]) {
        let holds = self.op(op, operands);
        self.code.write(Stmt::Require(holds));
    }

    /// An error that a script can catch.
    pub(super) fn fail(&mut self) -> Value {
        self.throw(&Value::new(Kind::Error, &[]))
    }

    /// Fails unless `op` says true.
    pub(super) fn check(&mut self, op: Op, operands: &[Operand]) {
        let holds = self.op(op, operands);
        self.check_flag(holds);
    }

    pub(super) fn check_flag(&mut self, holds: Operand) {
        if self.catcher.is_none() {
            return self.code.write(Stmt::Require(holds));
        }
        self.code.open();
        self.fail();
        let otherwise = self.code.close();
        self.code.write(Stmt::If(holds, Block::default(), otherwise));
    }

    /// For values of kinds that an operation does not take. Rhai can do more with strings, ranges
    /// and errors than compiled code knows of.
    pub(super) fn mismatch(&mut self, values: &[&Value]) -> Value {
        if values.iter().any(|value| is_doubtful(value)) { self.give_up() } else { self.fail() }
    }

    /// `value` as a `kind`, failing if it is not one.
    pub(super) fn expect(&mut self, value: &Value, kind: Kind) -> Value {
        match self.is(value, kind) {
            TRUE => {}
            is_one if is_doubtful(value) => self.code.write(Stmt::Require(is_one)),
            is_one => self.check_flag(is_one),
        }
        value.narrowed(kind, self.limbs)
    }

    fn throw(&mut self, value: &Value) -> Value {
        let Some(catcher) = &mut self.catcher else { return self.give_up() };
        self.code.put(&mut catcher.value, value);
        self.code.write(Stmt::Leave(catcher.label));
        Value::never()
    }

    /// Throws on whatever a call threw, once its changes have been written back.
    pub(super) fn finish_change(&mut self, Changed { result, thrown, .. }: Changed) -> Lowered {
        if thrown.kind() != Some(Kind::Absent) {
            let returned = self.is(&thrown, Kind::Absent);
            let thrown = thrown.without(Kind::Absent, self.limbs);
            self.either(returned, |_| Ok(Value::unit()), |body| Ok(body.throw(&thrown)))?;
        }
        Ok(result)
    }

    pub(super) fn throw_statement(&mut self, thrown: &Expr) -> Lowered {
        if self.catcher.is_none() {
            return Ok(self.give_up());
        }
        let mut value = self.expr(thrown)?;
        // In a handler, throwing `()` throws again what was caught. If that is `()` too, what it
        // means depends on how far it has come.
        if let Some(caught) = self.frame.caught.clone().filter(|_| value.ty.may_be(Kind::Unit)) {
            let (is_unit, other) =
                (self.is(&value, Kind::Unit), value.without(Kind::Unit, self.limbs));
            value = self.either(is_unit, |_| Ok(caught), |_| Ok(other))?;
            let is_unit = self.is(&value, Kind::Unit);
            self.require(Op::Xor, &[is_unit, TRUE]);
        }
        let value = self.owned(value);
        self.check_type(&value.ty)?;
        Ok(self.throw(&value))
    }

    pub(super) fn try_catch(
        &mut self,
        tried: &Expr,
        error: Option<LocalId>,
        handler: &Expr,
    ) -> Lowered {
        self.outcome(|body, value, done| {
            let label = body.code.label();
            let outer = body.catcher.replace(Exit { label, value: body.code.slot(Type::NEVER) });
            let outer_caught = body.frame.caught.take();
            body.scope(label, |body| {
                body.put(value, |body| body.expr(tried))?;
                body.leave(done)
            })?;
            let thrown = std::mem::replace(&mut body.catcher, outer).expect("set above").value;
            let caught = body.code.take(thrown, body.limbs).with_ownership(Ownership::Shared);
            if !caught.ty.is_never() {
                body.code.charge(fuel::CATCH);
                body.charge_copy(&caught)?;
                error.map(|id| body.bind(id, caught.clone())).transpose()?;
                body.frame.caught = Some(caught);
                body.expr(handler)?;
                body.code.put(value, &Value::unit());
            }
            body.frame.caught = outer_caught;
            Ok(())
        })
    }

    /// The value of `tried`, or `otherwise` if it fails.
    pub(super) fn or_on_error(
        &mut self,
        otherwise: &Value,
        tried: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        self.outcome(|body, value, done| {
            let label = body.code.label();
            let outer = body.catcher.replace(Exit { label, value: body.code.slot(Type::NEVER) });
            body.scope(label, |body| {
                body.put(value, tried)?;
                body.leave(done)
            })?;
            body.catcher = outer;
            body.code.put(value, otherwise);
            Ok(())
        })
    }

    /// Lowers code whose errors would leave a change half made, so that they give up.
    pub(super) fn uncaught<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let catcher = self.catcher.take();
        let lowered = lower(self);
        self.catcher = catcher;
        lowered
    }
}

fn is_doubtful(value: &Value) -> bool {
    use Kind::*;
    value.ty.kinds().any(|kind| matches!(kind, Name | Text | Range | Steps | FloatSteps | Error))
}

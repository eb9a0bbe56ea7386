//! Branches: on conditions, and on the kind of a mixed value.

use super::*;

impl Body<'_, '_> {
    pub(super) fn op(&mut self, op: Op, operands: &[Operand]) -> Operand {
        if matches!(op, Op::FloatRem | Op::FloatPower | Op::Unary(_) | Op::Binary(_)) {
            self.code.charge(fuel::SLOW_MATHS);
        }
        self.code.op(op, operands)
    }

    pub(super) fn not(&mut self, flag: Operand) -> Operand {
        self.op(Op::Xor, &[flag, TRUE])
    }

    pub(super) fn block(&mut self, fill: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<Block> {
        self.code.open();
        fill(self)?;
        Ok(self.code.close())
    }

    pub(super) fn scope(
        &mut self,
        label: Label,
        fill: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let block = self.block(fill)?;
        self.code.write(Stmt::Scope(label, block));
        Ok(())
    }

    pub(super) fn when(
        &mut self,
        flag: Operand,
        then: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let then = self.block(then)?;
        self.code.write(Stmt::If(flag, then, Block::default()));
        Ok(())
    }

    pub(super) fn leave_when(&mut self, flag: Operand, label: Label) -> Lowered<()> {
        self.when(flag, |body| body.leave(label))
    }

    pub(super) fn leave(&mut self, label: Label) -> Lowered<()> {
        self.code.write(Stmt::Leave(label));
        Ok(())
    }

    pub(super) fn put(
        &mut self,
        slot: &mut Slot,
        make: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered<()> {
        let value = make(self)?;
        self.code.put(slot, &value);
        Ok(())
    }

    /// Lowers only one side if the flag is a constant.
    pub(super) fn either(
        &mut self,
        flag: Operand,
        then: impl FnOnce(&mut Self) -> Lowered,
        otherwise: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        if let Operand::Const(truth) = flag {
            return if truth != 0 { then(self) } else { otherwise(self) };
        }
        let mut slot = self.code.slot(Type::NEVER);
        let then = self.block(|body| body.put(&mut slot, then))?;
        let otherwise = self.block(|body| body.put(&mut slot, otherwise))?;
        self.code.write(Stmt::If(flag, then, otherwise));
        Ok(self.code.take(slot, self.limbs))
    }

    /// The value that `fill` puts in a slot before it ends or leaves by the label.
    pub(super) fn outcome(
        &mut self,
        fill: impl FnOnce(&mut Self, &mut Slot, Label) -> Lowered<()>,
    ) -> Lowered {
        let (mut slot, done) = (self.code.slot(Type::NEVER), self.code.label());
        self.scope(done, |body| fill(body, &mut slot, done))?;
        Ok(self.code.take(slot, self.limbs))
    }

    pub(super) fn is(&mut self, value: &Value, kind: Kind) -> Operand {
        if value.ty.is_mixed() && value.ty.may_be(kind) {
            self.op(Op::Equal, &[value.tag, Operand::Const(kind as i64)])
        } else {
            Operand::Const(value.ty.may_be(kind).into())
        }
    }

    pub(super) fn int(&mut self, value: &Value) -> Operand {
        self.expect(value, Kind::Int).word(0)
    }

    pub(super) fn flag(&mut self, value: &Value) -> Operand {
        self.expect(value, Kind::Bool).word(0)
    }

    /// Lowers `each` once for every kind that `value` may have.
    pub(super) fn cases(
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
            [] => Ok(self.give_up()),
            [only] => each(self, value.narrowed(*only, self.limbs)),
            [first, rest @ ..] => {
                let (is_first, mut slot) = (self.is(value, *first), self.code.slot(Type::NEVER));
                let mut arm = |body: &mut Self, kinds: &[Kind]| {
                    body.block(|body| {
                        body.put(&mut slot, |body| body.cases_among(value, kinds, each))
                    })
                };
                let choice = Stmt::If(is_first, arm(self, &[*first])?, arm(self, rest)?);
                self.code.write(choice);
                Ok(self.code.take(slot, self.limbs))
            }
        }
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Lowered<Operand> {
        let value = self.expr(expr)?;
        Ok(self.flag(&value))
    }

    /// Leaves by `label` if the condition is `wanted`; `&&` and `||` become jumps.
    pub(super) fn jump_if(&mut self, condition: &Expr, wanted: bool, label: Label) -> Lowered<()> {
        self.code.charge(fuel::NODE);
        let (items, decisive) = match &condition.node {
            Node::All(items) => (items, false),
            Node::Any(items) => (items, true),
            Node::Operator(call) if call.name == "!" => {
                return self.jump_if(&call.arguments[0], !wanted, label);
            }
            _ => {
                let flag = self.condition(condition)?;
                let flag = if wanted { flag } else { self.not(flag) };
                return self.leave_when(flag, label);
            }
        };
        if wanted == decisive {
            return items.iter().try_for_each(|item| self.jump_if(item, wanted, label));
        }
        let stay = self.code.label();
        self.scope(stay, |body| {
            items.iter().try_for_each(|item| body.jump_if(item, decisive, stay))?;
            body.leave(label)
        })
    }

    pub(super) fn if_else(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Lowered {
        if !condition.descendants().take(2).any(|e| matches!(e.node, Node::All(_) | Node::Any(_))) {
            let flag = self.condition(condition)?;
            return self.either(flag, |body| body.expr(then), |body| body.expr(otherwise));
        }
        self.outcome(|body, slot, done| {
            let failed = body.code.label();
            body.scope(failed, |body| {
                body.jump_if(condition, false, failed)?;
                body.put(slot, |body| body.expr(then))?;
                body.leave(done)
            })?;
            body.put(slot, |body| body.expr(otherwise))
        })
    }

    /// `a && b` or `a || b` as a value; `decisive` is the answer that ends it early.
    pub(super) fn short_circuit(&mut self, items: &[Expr], decisive: bool) -> Lowered {
        let mut flag = Operand::Const((!decisive).into());
        for item in items {
            let open = if decisive { self.not(flag) } else { flag };
            let decided = |_: &mut Self| Ok(Value::bool(Operand::Const(decisive.into())));
            flag =
                self.either(open, |body| body.condition(item).map(Value::bool), decided)?.word(0);
        }
        Ok(Value::bool(flag))
    }

    pub(super) fn coalesce(&mut self, items: &[Expr]) -> Lowered {
        self.outcome(|body, slot, done| {
            for (index, item) in items.iter().enumerate() {
                let value = body.expr(item)?;
                body.cases(&value, |body, value| {
                    if value.kind() == Some(Kind::Unit) && index + 1 < items.len() {
                        return Ok(value);
                    }
                    body.code.put(slot, &value);
                    body.leave(done).map(|()| Value::never())
                })?;
            }
            Ok(())
        })
    }
}

//! `throw`, `try` and `catch`.

use super::function::FunctionLowering;
use crate::compile::heap::Kind;
use crate::compile::ir::{Op, TRUE};
use crate::compile::lower::build::builder::{Exit, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::{charges, copies};
use crate::compile::types::Type;
use crate::syntax::{Expr, LocalId};

pub fn throw_statement(lowering: &mut FunctionLowering, thrown: &Expr) -> Lowered {
    if lowering.builder.catcher.is_none() {
        return Ok(lowering.builder.give_up());
    }
    let mut value = lowering.expr(thrown)?;
    // In a handler, throwing `()` throws again what was caught. If that is `()` too, what it
    // means depends on how far it has come.
    if let Some(caught) = lowering.frame.caught.clone().filter(|_| value.ty.may_be(Kind::Unit)) {
        let (is_unit, other) = (
            lowering.builder.is(&value, Kind::Unit),
            value.without(Kind::Unit, lowering.builder.limbs),
        );
        value = lowering.either(is_unit, |_| Ok(caught), |_| Ok(other))?;
        let is_unit = lowering.builder.is(&value, Kind::Unit);
        lowering.builder.require(Op::Xor, &[is_unit, TRUE]);
    }
    let value = copies::owned(&mut lowering.builder, value);
    Ok(lowering.builder.throw(&value))
}

pub fn try_catch(
    lowering: &mut FunctionLowering,
    tried: &Expr,
    error: Option<LocalId>,
    handler: &Expr,
) -> Lowered {
    lowering.outcome(|lowering, value, done| {
        let label = lowering.builder.code.label();
        let outer = lowering
            .builder
            .catcher
            .replace(Exit { label, value: lowering.builder.code.slot(Type::NEVER) });
        let outer_caught = lowering.frame.caught.take();
        lowering.scope(label, |lowering| {
            lowering.put(value, |lowering| lowering.expr(tried))?;
            lowering.builder.leave(done)
        })?;
        let thrown =
            std::mem::replace(&mut lowering.builder.catcher, outer).expect("set above").value;
        let caught = lowering.builder.code.take(thrown).with_ownership(Ownership::Shared);
        if !caught.ty.is_never() {
            lowering.builder.code.charge(fuel::CATCH);
            charges::charge_copy(&mut lowering.builder, &caught)?;
            error.map(|id| lowering.bind(id, caught.clone())).transpose()?;
            lowering.frame.caught = Some(caught);
            lowering.expr(handler)?;
            lowering.builder.code.put(value, &Value::unit());
        }
        lowering.frame.caught = outer_caught;
        Ok(())
    })
}

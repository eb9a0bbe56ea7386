//! `if`, `&&`, `||` and `??`.

use super::function::FunctionLowering;
use crate::compile::heap::Kind;
use crate::compile::ir::{Label, Operand};
use crate::compile::lower::build::builder::Lowered;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::Value;
use crate::syntax::{Expr, Node};

pub fn flag_of(lowering: &mut FunctionLowering, expr: &Expr) -> Lowered<Operand> {
    let value = lowering.expr(expr)?;
    Ok(lowering.builder.flag(&value))
}

/// Leaves by `label` if the condition is `wanted`; `&&` and `||` become jumps.
pub fn jump_if(
    lowering: &mut FunctionLowering,
    condition: &Expr,
    wanted: bool,
    label: Label,
) -> Lowered<()> {
    lowering.builder.code.charge(fuel::NODE);
    let (items, decisive) = match &condition.node {
        Node::All(items) => (items, false),
        Node::Any(items) => (items, true),
        Node::Operator(call) if call.name == "!" => {
            return jump_if(lowering, &call.arguments[0], !wanted, label);
        }
        _ => {
            let flag = flag_of(lowering, condition)?;
            let flag = if wanted { flag } else { lowering.builder.not(flag) };
            return lowering.leave_when(flag, label);
        }
    };
    if wanted == decisive {
        return items.iter().try_for_each(|item| jump_if(lowering, item, wanted, label));
    }
    let stay = lowering.builder.code.label();
    lowering.scope(stay, |lowering| {
        items.iter().try_for_each(|item| jump_if(lowering, item, decisive, stay))?;
        lowering.builder.leave(label)
    })
}

pub fn if_else(
    lowering: &mut FunctionLowering,
    condition: &Expr,
    then: &Expr,
    otherwise: &Expr,
) -> Lowered {
    if !has_short_circuit(condition) {
        let flag = flag_of(lowering, condition)?;
        return lowering.either(
            flag,
            |lowering| lowering.expr(then),
            |lowering| lowering.expr(otherwise),
        );
    }
    lowering.outcome(|lowering, slot, done| {
        let failed = lowering.builder.code.label();
        lowering.scope(failed, |lowering| {
            jump_if(lowering, condition, false, failed)?;
            lowering.put(slot, |lowering| lowering.expr(then))?;
            lowering.builder.leave(done)
        })?;
        lowering.put(slot, |lowering| lowering.expr(otherwise))
    })
}

/// Whether a condition is best lowered as jumps.
fn has_short_circuit(condition: &Expr) -> bool {
    match &condition.node {
        Node::All(_) | Node::Any(_) => true,
        Node::Operator(call) if call.name == "!" => has_short_circuit(&call.arguments[0]),
        _ => false,
    }
}

/// `a && b` or `a || b` as a value; `decisive` is the answer that ends it early.
pub fn short_circuit(lowering: &mut FunctionLowering, items: &[Expr], decisive: bool) -> Lowered {
    let mut flag = Operand::Const((!decisive).into());
    for item in items {
        let open = if decisive { lowering.builder.not(flag) } else { flag };
        let decided = |_: &mut FunctionLowering| Ok(Value::bool(Operand::Const(decisive.into())));
        flag = lowering
            .either(open, |lowering| flag_of(lowering, item).map(Value::bool), decided)?
            .word(0);
    }
    Ok(Value::bool(flag))
}

pub fn coalesce(lowering: &mut FunctionLowering, items: &[Expr]) -> Lowered {
    lowering.outcome(|lowering, slot, done| {
        for (index, item) in items.iter().enumerate() {
            let value = lowering.expr(item)?;
            lowering.cases(&value, |lowering, value| {
                if value.kind() == Some(Kind::Unit) && index + 1 < items.len() {
                    return Ok(value);
                }
                lowering.builder.code.put(slot, &value);
                lowering.builder.leave(done).map(|()| Value::never())
            })?;
        }
        Ok(())
    })
}

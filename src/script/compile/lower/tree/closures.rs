//! Calls of closures. A closure cannot outlive the variables that it captures, so its body is
//! simply lowered wherever it is called.

use super::function::{Frame, FunctionLowering};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Operand};
use crate::compile::lower::build::builder::Lowered;
use crate::compile::lower::build::changed::Changed;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::{arrays, charges, copies, items};
use crate::syntax::Closure;

/// The interpreter's calls for a closure that a method runs: the method, and then the closure.
pub const LEVELS: i64 = 2;

/// If the closure changes `this`, that must be the caller's own.
pub fn call_closure(
    lowering: &mut FunctionLowering,
    closure: &Closure,
    this: Option<Value>,
    arguments: &[Value],
    levels: i64,
) -> Lowered<Changed> {
    let frame = Frame::new(&mut lowering.builder.code, lowering.frame.depth, true);
    let (label, outer) = (frame.exit.label, std::mem::replace(&mut lowering.frame, frame));
    lowering.go_deeper(levels);
    lowering.builder.code.charge(2 * fuel::CALL + fuel::NODE * closure.captures.len() as u64);
    let changed = closure.this.filter(|&id| this.is_some() && lowering.function.locals[id].changed);
    if let Some((id, this)) = closure.this.zip(this.clone()) {
        lowering.bind(id, this)?;
    }
    let run = |lowering: &mut FunctionLowering| {
        lowering.scope(label, |lowering| {
            closure
                .parameters
                .iter()
                .zip(arguments)
                .try_for_each(|(&id, given)| lowering.bind(id, given.clone()))?;
            let value = lowering.expr(&closure.body)?;
            lowering.give_back(value)
        })
    };
    if changed.is_some() { lowering.uncaught(run) } else { run(lowering) }?;
    let new = changed.map(|id| {
        lowering.variables.read(&mut lowering.builder, id, &[]).with_ownership(Ownership::Fresh)
    });
    closure.this.into_iter().for_each(|id| lowering.variables.unbind(id));
    let result = std::mem::replace(&mut lowering.frame, outer).exit.value;
    Ok(Changed::new(new.or(this).unwrap_or_else(Value::never), lowering.builder.code.take(result)))
}

/// Gives a closure any `first` argument, and then as much as it takes of an item and its index.
pub fn call_on_item(
    lowering: &mut FunctionLowering,
    closure: &Closure,
    first: Option<Value>,
    item: &Value,
    index: Operand,
) -> Lowered {
    charges::charge_copy(&mut lowering.builder, item)?;
    let this = (closure.parameters.len() == first.iter().len()).then(|| item.clone());
    let arguments: Vec<_> = first.into_iter().chain([item.clone(), Value::int(index)]).collect();
    Ok(call_closure(lowering, closure, this, &arguments, LEVELS)?.result)
}

/// Whether a closure says `true` of an item.
pub fn says_true(
    lowering: &mut FunctionLowering,
    closure: &Closure,
    item: &Value,
    index: Operand,
) -> Lowered<Operand> {
    let answer = call_on_item(lowering, closure, None, item, index)?;
    let is_bool = lowering.builder.is(&answer, Kind::Bool);
    let flag =
        |lowering: &mut FunctionLowering| Ok(answer.narrowed(Kind::Bool, lowering.builder.limbs));
    Ok(lowering.either(is_bool, flag, |_| Ok(Value::bool(FALSE)))?.word(0))
}

/// `object` must be the caller's own if the closure changes `this`.
pub fn for_each(
    lowering: &mut FunctionLowering,
    object: Value,
    closure: &Closure,
) -> Lowered<Changed> {
    let changes = closure.this.is_some_and(|id| lowering.function.locals[id].changed);
    let array = lowering.builder.expect(&object, Kind::Array);
    let array = if changes { copies::thawed(&mut lowering.builder, array) } else { array };
    let mut ty = array.ty.item();
    arrays::for_items(lowering, &array, |lowering, item, place| {
        let item = item.with_ownership(if changes { Ownership::Fresh } else { Ownership::Shared });
        let new =
            call_closure(lowering, closure, Some(item.clone()), &[Value::int(place)], LEVELS)?.new;
        ty = ty.or(&new.ty);
        items::store(&mut lowering.builder, array.word(0), place, &item, &new)
    })?;
    Ok(Changed::new(if changes { Value::array(array.word(0), ty) } else { array }, Value::unit()))
}

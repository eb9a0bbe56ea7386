//! The methods that run over an array with a closure. A chain of `map` and `filter` is *fused*
//! into one loop, with no arrays between its stages.

use super::closures;
use super::function::{FunctionLowering, Step};
use crate::api::{Builtin, Change, Each, Read};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Operand, TRUE};
use crate::compile::lower::build::builder::Lowered;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::sum::Sum;
use crate::compile::lower::operations::{array_functions, arrays, charges, copies, items};
use crate::compile::usage::LONGEST_SHORT_ARRAY;
use crate::syntax::{Call, Closure};

impl Step<'_> {
    fn builtin(&self) -> Option<Builtin> {
        self.link.call().filter(|call| call.own().is_none())?.builtin()
    }

    fn is_map(&self) -> bool {
        self.builtin() == Some(Builtin::Each(Each::Map))
    }

    fn closure(&self) -> &Closure {
        self.link.call().and_then(Call::closure).expect("checked on loading")
    }
}

/// How many of the first steps can run as one loop, with no array between them. That changes
/// the order of the closures' calls, which only a change or a caught error could show.
pub fn fusable(lowering: &mut FunctionLowering, steps: &[Step]) -> usize {
    if lowering.builder.catcher.is_some() {
        return 0;
    }
    let mut count = 0;
    for step in steps {
        let is_pure = |lowering: &mut FunctionLowering| {
            let (closure, locals) = (step.closure(), &lowering.function.locals);
            let is_captured = |id| closure.captures.contains(&id);
            closure.captures.iter().all(|&id| !locals[id].changed)
                || !lowering.may_change(&closure.body, is_captured)
        };
        match step.builtin() {
            Some(Builtin::Each(Each::Map | Each::Filter)) if is_pure(lowering) => count += 1,
            Some(Builtin::Each(Each::Reduce)) if is_pure(lowering) => return count + 1,
            Some(Builtin::Read(Read::Sum | Read::Len)) => return count + 1,
            _ => break,
        }
    }
    count
}

/// Runs steps that are `fusable`, or a single one, on an array.
pub fn run(lowering: &mut FunctionLowering, object: &Value, steps: &[Step]) -> Lowered {
    let array = lowering.builder.expect(object, Kind::Array);
    let (last, before) = steps.split_last().expect("a pipeline has a step");
    match last.builtin() {
        Some(Builtin::Each(Each::Map | Each::Filter)) => collect(lowering, &array, steps),
        Some(Builtin::Each(Each::Reduce)) => reduce(lowering, &array, before, last),
        Some(Builtin::Each(each @ (Each::Some | Each::All | Each::Find))) => {
            search(lowering, &array, each, last.closure())
        }
        Some(Builtin::Read(Read::Sum)) => {
            let mut sum = Sum::new(&mut lowering.builder);
            stream(lowering, &array, before, |lowering, item| {
                sum.add(&mut lowering.builder, &item)
            })?;
            sum.total(&mut lowering.builder)
        }
        Some(Builtin::Read(Read::Len)) => {
            let mut count = lowering.builder.code.slot_with(&Value::int(FALSE));
            stream(lowering, &array, before, |lowering, _| {
                lowering.builder.next_index(&mut count);
                Ok(())
            })?;
            Ok(lowering.builder.code.take(count))
        }
        other => unreachable!("{other:?} does not end a pipeline"),
    }
}

/// Passes each item through steps that are `map` or `filter`, and then to `sink`.
fn stream(
    lowering: &mut FunctionLowering,
    array: &Value,
    steps: &[Step],
    mut sink: impl FnMut(&mut FunctionLowering, Value) -> Lowered<()>,
) -> Lowered<()> {
    let mut counts: Vec<_> =
        steps.iter().map(|_| lowering.builder.code.slot_with(&Value::int(FALSE))).collect();
    arrays::for_items(lowering, array, |lowering, mut item, mut index| {
        let next = lowering.builder.code.label();
        lowering.scope(next, |lowering| {
            for (step, count) in steps.iter().zip(&mut counts) {
                if step.is_map() {
                    item = closures::call_on_item(lowering, step.closure(), None, &item, index)?;
                } else {
                    let passes = closures::says_true(lowering, step.closure(), &item, index)?;
                    let fails = lowering.builder.not(passes);
                    lowering.leave_when(fails, next)?;
                    index = lowering.builder.next_index(count);
                }
                charges::charge_items(&mut lowering.builder, TRUE, &item.ty);
                charges::charge_copy(&mut lowering.builder, &item)?;
                // Another closure may be given it before the sink is.
                item = item.with_ownership(Ownership::Shared);
            }
            sink(lowering, item)
        })
    })
}

fn collect(lowering: &mut FunctionLowering, array: &Value, steps: &[Step]) -> Lowered {
    let length = lowering
        .builder
        .lengths
        .get(&array.word(0))
        .filter(|&&length| length <= LONGEST_SHORT_ARRAY);
    if let Some(&length) = length.filter(|_| steps.iter().all(Step::is_map)) {
        return map_literal(lowering, array, length, steps);
    }
    let empty = arrays::new_array(&mut lowering.builder, &[], Ownership::Fresh)?;
    let mut list = lowering.builder.code.slot_with(&empty);
    stream(lowering, array, steps, |lowering, item| {
        let so_far = lowering.builder.code.get(&mut list);
        let longer =
            array_functions::change_array(&mut lowering.builder, Change::Push, so_far, &[item])?
                .new;
        lowering.builder.code.put(&mut list, &longer);
        Ok(())
    })?;
    Ok(lowering.builder.code.take(list))
}

/// Makes a literal of a short one, as in `[true, false].map(side)`, so that neither need exist.
fn map_literal(
    lowering: &mut FunctionLowering,
    array: &Value,
    length: usize,
    steps: &[Step],
) -> Lowered {
    let mapped = (0..length as i64).map(Operand::Const).map(|index| {
        let item = items::read_item(&mut lowering.builder, array, index)?;
        let item = steps.iter().try_fold(item, |item, step| {
            closures::call_on_item(lowering, step.closure(), None, &item, index)
        })?;
        charges::charge_copy(&mut lowering.builder, &item).map(|()| item)
    });
    let items = mapped.collect::<Lowered<Vec<_>>>()?;
    arrays::new_array(&mut lowering.builder, &items, Ownership::Shared)
}

/// The total's type was inferred as that of the closure's first parameter.
fn reduce(lowering: &mut FunctionLowering, array: &Value, before: &[Step], step: &Step) -> Lowered {
    let (closure, builder) = (step.closure(), &mut lowering.builder);
    let first = copies::owned(builder, step.operands.first().cloned().unwrap_or_else(Value::unit));
    let mut total = builder.code.slot(lowering.variables.inferred_type(closure.parameters[0]));
    let mut count = builder.code.slot_with(&Value::int(FALSE));
    builder.put_as_inferred(&mut total, &first)?;
    stream(lowering, array, before, |lowering, item| {
        let so_far = lowering.builder.code.get(&mut total);
        let index = lowering.builder.next_index(&mut count);
        let next = closures::call_on_item(lowering, closure, Some(so_far), &item, index)?;
        let next = copies::owned(&mut lowering.builder, next);
        lowering.builder.put_as_inferred(&mut total, &next)
    })?;
    Ok(lowering.builder.code.take(total))
}

/// `some`, `all` or `find`, which stop at the first item that decides.
fn search(
    lowering: &mut FunctionLowering,
    array: &Value,
    each: Each,
    closure: &Closure,
) -> Lowered {
    let answer = |truth: bool| Value::bool(Operand::Const(truth.into()));
    lowering.outcome(|lowering, result, done| {
        arrays::for_items(lowering, array, |lowering, item, index| {
            let passes = closures::says_true(lowering, closure, &item, index)?;
            let decides = if each == Each::All { lowering.builder.not(passes) } else { passes };
            lowering.when(decides, |lowering| {
                let found = if each == Each::Find {
                    item.with_ownership(array.ownership)
                } else {
                    answer(each == Each::Some)
                };
                charges::charge_copy(&mut lowering.builder, &found)?;
                lowering.builder.code.put(result, &found);
                lowering.builder.leave(done)
            })
        })?;
        lowering.put(result, |_| {
            Ok(if each == Each::Find { Value::unit() } else { answer(each == Each::All) })
        })
    })
}

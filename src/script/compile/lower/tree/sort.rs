//! `sort` with a closure.

use super::closures::{self, LEVELS};
use super::function::FunctionLowering;
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand, Stmt, TRUE, Turns};
use crate::compile::lower::build::builder::Lowered;
use crate::compile::lower::build::changed::Changed;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::{charges, copies, items, storage};
use crate::syntax::Closure;

/// A binary insertion sort, which makes the same comparisons as the interpreter's.
pub fn sort_by(
    lowering: &mut FunctionLowering,
    object: Value,
    closure: &Closure,
) -> Lowered<Changed> {
    let array = lowering.builder.expect(&object, Kind::Array);
    let array = copies::thawed(&mut lowering.builder, array);
    let (length, words) =
        (storage::length_of(&mut lowering.builder, &array), 0..=lowering.builder.limbs as u8);
    lowering.count([TRUE, length, TRUE], |lowering, place| {
        let to = lowering.uncaught(|lowering| insertion_place(lowering, &array, place, closure))?;
        let read = |lowering: &mut FunctionLowering, at| {
            words
                .clone()
                .map(|word| lowering.builder.op(Op::Item(word), &[array.word(0), at]))
                .collect::<Vec<_>>()
        };
        let write = |lowering: &mut FunctionLowering, at, item: Vec<Operand>| {
            words.clone().zip(item).for_each(|(word, value)| {
                _ = lowering.builder.op(Op::Store(word), &[array.word(0), at, value])
            });
        };
        let item = read(lowering, place);
        lowering.count([place, to, Operand::Const(-1)], |lowering, at| {
            let before = lowering.builder.op(Op::Sub, &[at, TRUE]);
            let moved = read(lowering, before);
            write(lowering, at, moved);
            Ok(())
        })?;
        write(lowering, to, item);
        lowering.builder.code.write(Stmt::Spend(place));
        Ok(())
    })?;
    Ok(Changed::new(array, Value::unit()))
}

/// Where the item at `place` goes among those before it, which are in order.
fn insertion_place(
    lowering: &mut FunctionLowering,
    array: &Value,
    place: Operand,
    closure: &Closure,
) -> Lowered<Operand> {
    let item =
        items::read_item(&mut lowering.builder, array, place)?.with_ownership(Ownership::Shared);
    let (mut bounds, found) = (
        [FALSE, place].map(|bound| lowering.builder.code.slot_with(&Value::int(bound))),
        lowering.builder.code.label(),
    );
    lowering.scope(found, |lowering| {
        lowering.turns(Turns::Forever, |lowering| {
            let [low, high] = bounds.each_mut().map(|slot| lowering.builder.code.get(slot).word(0));
            let has_met = lowering.builder.op(Op::AtMost, &[high, low]);
            lowering.leave_when(has_met, found)?;
            let sum = lowering.builder.op(Op::Add, &[low, high]);
            let middle = lowering.builder.op(Op::ShiftRight, &[sum, TRUE]);
            let pair = [
                item.clone(),
                items::read_item(&mut lowering.builder, array, middle)?
                    .with_ownership(Ownership::Shared),
            ];
            pair.iter().try_for_each(|item| charges::charge_copy(&mut lowering.builder, item))?;
            let answer = closures::call_closure(lowering, closure, None, &pair, LEVELS)?.result;
            let goes_before = lowering.cases(&answer, |lowering, answer| match answer.kind() {
                Some(Kind::Int) => {
                    Ok(Value::bool(lowering.builder.op(Op::Less, &[answer.word(0), FALSE])))
                }
                Some(Kind::Bool) => Ok(answer),
                _ => Ok(lowering.builder.fail()),
            })?;
            let after = lowering.builder.op(Op::Add, &[middle, TRUE]);
            for (slot, [before, otherwise]) in bounds.iter_mut().zip([[low, after], [middle, high]])
            {
                lowering.put(slot, |lowering| {
                    Ok(Value::int(
                        lowering.builder.op(Op::Select, &[goes_before.word(0), before, otherwise]),
                    ))
                })?;
            }
            Ok(())
        })
    })?;
    Ok(lowering.builder.code.get(&mut bounds[0]).word(0))
}

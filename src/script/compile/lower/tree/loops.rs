//! Loops, with `break` and `continue`.

use super::conditions;
use super::function::FunctionLowering;
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Label, Op, Operand, Stmt, TRUE, Turns};
use crate::compile::lower::build::builder::{Exit, Lowered};
use crate::compile::lower::build::code::Slot;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::Value;
use crate::compile::lower::operations::{arrays, board, copies};
use crate::compile::types::Type;
use crate::syntax::{Expr, LocalId, LoopKind, Node};

/// A `for` loop's variables and body.
struct For<'e> {
    item: LocalId,
    counter: Option<LocalId>,
    body: &'e Expr,
}

pub fn lower_loop(lowering: &mut FunctionLowering, kind: &LoopKind, inside: &Expr) -> Lowered {
    let (condition, before, repeat_if) = match kind {
        LoopKind::For { item, counter, over } => {
            return for_loop(lowering, &For { item: *item, counter: *counter, body: inside }, over);
        }
        LoopKind::Forever => (None, true, true),
        LoopKind::While(condition) => (Some(condition), true, true),
        LoopKind::Do { condition, repeat_if } => (Some(condition), false, *repeat_if),
    };
    lowering.outcome(|lowering, value, done| {
        let (finished, next) = (lowering.builder.code.label(), lowering.builder.code.label());
        let test = |lowering: &mut FunctionLowering| {
            condition.map_or(Ok(()), |c| conditions::jump_if(lowering, c, !repeat_if, finished))
        };
        lowering.scope(finished, |lowering| {
            lowering.turns(Turns::Forever, |lowering| {
                // In Rhai, `continue` in a `do` loop skips the condition.
                lowering.scope(next, |lowering| {
                    before.then(|| test(lowering)).transpose()?;
                    turn(lowering, inside, value, done, next)?;
                    (!before).then(|| test(lowering)).transpose().map(drop)
                })
            })
        })?;
        condition.map_or(Ok(()), |_| lowering.put(value, |_| Ok(Value::unit())))
    })
}

fn count_in_floats(
    lowering: &mut FunctionLowering,
    [from, to, step]: [Operand; 3],
    fill: impl FnOnce(&mut FunctionLowering, Value) -> Lowered<()>,
) -> Lowered<()> {
    let (mut next, finished) =
        (lowering.builder.code.slot(Type::NEVER), lowering.builder.code.label());
    lowering.builder.code.put(&mut next, &Value::float(from));
    let [rises, falls] =
        [[FALSE, step], [step, FALSE]].map(|pair| lowering.builder.op(Op::FloatLess, &pair));
    lowering.scope(finished, |lowering| {
        lowering.turns(Turns::Forever, |lowering| {
            let value = lowering.builder.code.get(&mut next);
            let (here, stepped) =
                (value.word(0), lowering.builder.op(Op::FloatAdd, &[value.word(0), step]));
            let [below, above] =
                [[here, to], [to, here]].map(|pair| lowering.builder.op(Op::FloatLess, &pair));
            let ways = [
                lowering.builder.op(Op::And, &[rises, below]),
                lowering.builder.op(Op::And, &[falls, above]),
            ];
            let goes_on = [
                lowering.builder.op(Op::Or, &ways),
                lowering.builder.op(Op::FloatEqual, &[stepped, stepped]),
            ];
            let goes_on = lowering.builder.op(Op::And, &goes_on);
            let stops = lowering.builder.not(goes_on);
            lowering.leave_when(stops, finished)?;
            lowering.builder.code.put(&mut next, &Value::float(stepped));
            fill(lowering, value)
        })
    })
}

fn turn(
    lowering: &mut FunctionLowering,
    inside: &Expr,
    value: &mut Slot,
    done: Label,
    next: Label,
) -> Lowered<()> {
    lowering.frame.loops.push((Exit { label: done, value: value.clone() }, next));
    lowering.builder.code.charge(fuel::NODE);
    lowering.expr(inside)?;
    *value = lowering.frame.loops.pop().expect("pushed above").0.value;
    Ok(())
}

pub fn break_with(lowering: &mut FunctionLowering, value: &Expr) -> Lowered {
    let value = lowering.expr(value)?;
    // A loop's item may be part of a variable that changes after the loop.
    let value = copies::owned(&mut lowering.builder, value);
    let Some((exit, _)) = lowering.frame.loops.last_mut() else {
        return Err(lowering.builder.unsupported("a `break` outside a loop's body"));
    };
    lowering.builder.code.put(&mut exit.value, &value);
    lowering.builder.code.write(Stmt::Leave(exit.label));
    Ok(Value::never())
}

pub fn next_turn(lowering: &mut FunctionLowering) -> Lowered {
    let next = lowering.frame.loops.last().map(|exits| exits.1);
    let next =
        next.ok_or_else(|| lowering.builder.unsupported("a `continue` outside a loop's body"))?;
    lowering.builder.leave(next).map(|()| Value::never())
}

fn for_loop(lowering: &mut FunctionLowering, head: &For, over: &Expr) -> Lowered {
    let mut items = lowering.read_only(over)?;
    let root = if let Node::Chain(root, _) = &over.node { root } else { over };
    let may_be_root = |id| root.local().is_none_or(|root| root == id);
    if items.ownership.may_change() && lowering.may_change(head.body, may_be_root) {
        items = copies::owned(&mut lowering.builder, items);
    }
    lowering.builder.code.charge(fuel::CALL);
    lowering.cases(&items, |lowering, items| {
        lowering.outcome(|lowering, value, done| {
            let mut count =
                head.counter.map(|_| lowering.builder.code.slot_with(&Value::int(FALSE)));
            iterate(lowering, &items, |lowering, item, place| {
                if let Some((counter, count)) = head.counter.zip(count.as_mut()) {
                    let index = place.unwrap_or_else(|| lowering.builder.next_index(count));
                    lowering.bind(counter, Value::int(index))?;
                }
                lowering.bind(head.item, item)?;
                let next = lowering.builder.code.label();
                lowering.scope(next, |lowering| turn(lowering, head.body, value, done, next))
            })?;
            lowering.put(value, |_| Ok(Value::unit()))
        })
    })
}

/// `fill` is given each item, and for an array its place.
fn iterate(
    lowering: &mut FunctionLowering,
    items: &Value,
    fill: impl FnOnce(&mut FunctionLowering, Value, Option<Operand>) -> Lowered<()>,
) -> Lowered<()> {
    if items.kind() == Some(Kind::Array) {
        return arrays::for_items(lowering, items, |lowering, item, place| {
            fill(lowering, item, Some(place))
        });
    }
    let fill = |lowering: &mut FunctionLowering, item| fill(lowering, item, None);
    let step = if items.kind() == Some(Kind::Range) { TRUE } else { items.word(2) };
    let bounds = [items.word(0), items.word(1), step];
    match items.kind() {
        Some(Kind::Range | Kind::Steps) => {
            lowering.count(bounds, |lowering, counter| fill(lowering, Value::int(counter)))
        }
        Some(Kind::FloatSteps) => count_in_floats(lowering, bounds, fill),
        Some(Kind::Grid) => lowering
            .count([FALSE, lowering.builder.rows(), TRUE], |lowering, row| {
                fill(lowering, Value::new(Kind::Row, &[row]))
            }),
        Some(Kind::Row) => {
            lowering.count([FALSE, lowering.builder.columns(), TRUE], |lowering, col| {
                let piece = board::piece_at(&mut lowering.builder, items.word(0), col);
                fill(lowering, piece)
            })
        }
        Some(Kind::Set) => {
            let square = lowering.builder.code.temp();
            let turns = Turns::Members { square, limbs: items.words.clone() };
            lowering.turns(turns, |lowering| {
                fill(lowering, Value::new(Kind::Square, &[Operand::Temp(square)]))
            })
        }
        _ => lowering.builder.refuse("a loop over", items).map(drop),
    }
}

//! `switch`.

use super::conditions;
use super::function::FunctionLowering;
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand, TRUE};
use crate::compile::lower::build::builder::Lowered;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::Value;
use crate::compile::lower::operations::literals;
use crate::syntax::{Node, Pattern, Switch};

pub fn lower_switch(lowering: &mut FunctionLowering, switch: &Switch) -> Lowered {
    let subject = lowering.expr(&switch.subject)?;
    if [Kind::Text].iter().chain(&Kind::RANGES).any(|&kind| subject.ty.may_be(kind)) {
        return Err(lowering.builder.unsupported(
            "a `switch` on a range, or on a string that is built while the script runs",
        ));
    }
    let is_unguarded = |arm: usize| matches!(switch.arms[arm].guard.node, Node::Literal(_));
    lowering.outcome(|lowering, slot, done| {
        for cases in switch.cases.chunk_by(|a, b| a.1 == b.1 && is_unguarded(a.1)) {
            let (arm, mut matches) = (&switch.arms[cases[0].1], FALSE);
            for (pattern, _) in cases {
                let this = test_pattern(lowering, &subject, pattern)?;
                matches = lowering.builder.op(Op::Or, &[matches, this]);
            }
            lowering.when(matches, |lowering| {
                let passes = conditions::flag_of(lowering, &arm.guard)?;
                lowering.when(passes, |lowering| {
                    lowering.put(slot, |lowering| lowering.expr(&arm.body))?;
                    lowering.builder.leave(done)
                })
            })?;
        }
        match switch.cases.last() {
            Some((Pattern::Anything, _)) => Ok(()),
            _ => lowering.put(slot, |_| Ok(Value::unit())),
        }
    })
}

fn test_pattern(
    lowering: &mut FunctionLowering,
    subject: &Value,
    pattern: &Pattern,
) -> Lowered<Operand> {
    let (low, high, inclusive) = match pattern {
        Pattern::Anything => return Ok(TRUE),
        Pattern::Below(range) => (range.start, range.end, false),
        Pattern::Through(range) => (*range.start(), *range.end(), true),
        // A case matches only a value of its own kind, with the same bits.
        Pattern::Value(case) => {
            if case.is_array() || case.is_map() {
                return Err(lowering
                    .builder
                    .unsupported("a `switch` case that is an array or a map"));
            }
            let case = literals::literal_value(&mut lowering.builder, case)?;
            let Some(kind) = case.kind() else { return Ok(FALSE) };
            let (same_kind, word) = (lowering.builder.is(subject, kind), subject.word(0));
            let same =
                case.words.first().map_or(TRUE, |&w| lowering.builder.op(Op::Equal, &[word, w]));
            return Ok(lowering.builder.op(Op::And, &[same_kind, same]));
        }
    };
    let within = lowering.cases(subject, |lowering, subject| {
        let (at_most, less, bound): (_, _, fn(i64) -> Operand) = match subject.kind() {
            Some(Kind::Int) => (Op::AtMost, Op::Less, Operand::Const),
            Some(Kind::Float) => (Op::FloatAtMost, Op::FloatLess, |x| Operand::float(x as f64)),
            _ => return Ok(Value::bool(FALSE)),
        };
        let above = lowering.builder.op(at_most, &[bound(low), subject.word(0)]);
        let below = lowering
            .builder
            .op(if inclusive { at_most } else { less }, &[subject.word(0), bound(high)]);
        Ok(Value::bool(lowering.builder.op(Op::And, &[above, below])))
    })?;
    Ok(within.word(0))
}

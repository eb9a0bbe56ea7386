//! `switch`.

use super::*;
use crate::syntax::{Pattern, Switch};

impl Body<'_, '_> {
    pub(super) fn switch(&mut self, switch: &Switch) -> Lowered {
        let subject = self.expr(&switch.subject)?;
        if [Kind::Text].iter().chain(&Kind::RANGES).any(|&kind| subject.ty.may_be(kind)) {
            return Err(self.unsupported(
                "a `switch` on a range, or on a string that is built while the script runs",
            ));
        }
        let is_unguarded = |arm: usize| matches!(switch.arms[arm].guard.node, Node::Literal(_));
        self.outcome(|body, slot, done| {
            for cases in switch.cases.chunk_by(|a, b| a.1 == b.1 && is_unguarded(a.1)) {
                let (arm, mut matches) = (&switch.arms[cases[0].1], FALSE);
                for (pattern, _) in cases {
                    let this = body.matches(&subject, pattern)?;
                    matches = body.op(Op::Or, &[matches, this]);
                }
                body.when(matches, |body| {
                    let passes = body.condition(&arm.guard)?;
                    body.when(passes, |body| {
                        body.put(slot, |body| body.expr(&arm.body))?;
                        body.leave(done)
                    })
                })?;
            }
            match switch.cases.last() {
                Some((Pattern::Anything, _)) => Ok(()),
                _ => body.put(slot, |_| Ok(Value::unit())),
            }
        })
    }

    fn matches(&mut self, subject: &Value, pattern: &Pattern) -> Lowered<Operand> {
        let (low, high, inclusive) = match pattern {
            Pattern::Anything => return Ok(TRUE),
            Pattern::Below(range) => (range.start, range.end, false),
            Pattern::Through(range) => (*range.start(), *range.end(), true),
            // A case matches only a value of its own kind, with the same bits.
            Pattern::Value(case) => {
                if case.is_array() || case.is_map() {
                    return Err(self.unsupported("a `switch` case that is an array or a map"));
                }
                let case = self.literal(case)?;
                let Some(kind) = case.kind() else { return Ok(FALSE) };
                let (same_kind, word) = (self.is(subject, kind), subject.word(0));
                let same = case.words.first().map_or(TRUE, |&w| self.op(Op::Equal, &[word, w]));
                return Ok(self.op(Op::And, &[same_kind, same]));
            }
        };
        let within = self.cases(subject, |body, subject| {
            let (at_most, less, bound): (_, _, fn(i64) -> Operand) = match subject.kind() {
                Some(Kind::Int) => (Op::AtMost, Op::Less, Operand::Const),
                Some(Kind::Float) => (Op::FloatAtMost, Op::FloatLess, |x| Operand::float(x as f64)),
                _ => return Ok(Value::bool(FALSE)),
            };
            let above = body.op(at_most, &[bound(low), subject.word(0)]);
            let below =
                body.op(if inclusive { at_most } else { less }, &[subject.word(0), bound(high)]);
            Ok(Value::bool(body.op(Op::And, &[above, below])))
        })?;
        Ok(within.word(0))
    }
}

//! Loops that count: a variable moves by a fixed step towards a bound.

use crate::tree::*;

pub struct Counter<'p> {
    pub local: LocalId,
    pub step: i64,
    /// The variable's next value.
    pub next: &'p Node,
    /// How the variable compares with `bound` while the loop goes on.
    pub comparison: Comparison,
    pub bound: &'p Node,
}

/// The variable that `statement` adds a literal to, with that number and the sum.
fn step(statement: &Node) -> Option<(LocalId, i64, &Node)> {
    let (local, sum) = statement.assigned_local().filter(|_| statement.ty.is_integer())?;
    let [old, Node { op: Op::Int(size), .. }] = &sum.parts[..] else { return None };
    let step = match sum.op {
        Op::Binary(Operator::Add) => *size,
        Op::Binary(Operator::Subtract) => size.checked_neg()?,
        _ => return None,
    };
    (old.op == Op::Old || old.op == Op::Local(local)).then_some((local, step, sum))
}

impl<'p> Counter<'p> {
    pub fn of(repeat: &'p Node) -> Option<Self> {
        let (&Op::For(label), [_, test, body, update]) = (&repeat.op, &repeat.parts[..]) else {
            return None;
        };
        let is_run_whole = body.op == Op::Block && !body.contains(&Op::Jump(Jump::Continue(label)));
        let every_turn = update.parts.iter().chain(body.parts.iter().filter(|_| is_run_whole));
        every_turn.filter_map(step).find_map(|(local, step, next)| {
            let turn = repeat.parts[1..].iter().flat_map(Node::descendants);
            let assignments =
                turn.filter_map(Node::assigned_local).filter(|found| found.0 == local);
            let (comparison, bound) = Self::bound(test, local, step)?;
            (assignments.count() == 1).then_some(Self { local, step, next, comparison, bound })
        })
    }

    fn bound(test: &'p Node, local: LocalId, step: i64) -> Option<(Comparison, &'p Node)> {
        let (comparison, bound) = match (&test.op, &test.parts[..]) {
            (Op::And, parts) => {
                return parts.iter().find_map(|part| Self::bound(part, local, step));
            }
            (&Op::Compare(how), [left, right]) if left.op == Op::Local(local) => (how, right),
            (&Op::Compare(how), [left, right]) if right.op == Op::Local(local) => {
                (how.reversed(), left)
            }
            _ => return None,
        };
        let ends = match comparison {
            Comparison::Less | Comparison::AtMost => step > 0,
            Comparison::Greater | Comparison::AtLeast => step < 0,
            Comparison::Equal | Comparison::Unequal => false,
        };
        ends.then_some((comparison, bound))
    }
}

//! Counted loops, in which a variable moves by a fixed step towards a bound.

use crate::operations::{Comparison, Operator};
use crate::tree::{ForLoop, Jump, Kind, LocalId, Node};

pub struct CountedLoop<'p> {
    pub local: LocalId,
    pub step: i64,
    /// The variable's next value.
    pub next: &'p Node,
    /// How the variable compares with `bound` while the loop goes on.
    pub comparison: Comparison,
    pub bound: &'p Node,
}

/// The variable that `statement` adds a literal to, with that number and the sum.
fn increment(statement: &Node) -> Option<(LocalId, i64, &Node)> {
    let (local, sum) = statement.assigned_local().filter(|_| statement.ty.is_integer())?;
    let Kind::Binary { operator, left, right } = &sum.kind else { return None };
    let step = match (operator, &right.kind) {
        (Operator::Add, Kind::Int(size)) => *size,
        (Operator::Subtract, Kind::Int(size)) => size.checked_neg()?,
        _ => return None,
    };
    (left.kind == Kind::OldValue || left.kind == Kind::Local(local)).then_some((local, step, sum))
}

impl<'p> CountedLoop<'p> {
    pub fn of(for_loop: &'p ForLoop) -> Option<Self> {
        let ForLoop { label, condition, body, update, .. } = for_loop;
        let skips_nothing = matches!(body.kind, Kind::Block(_))
            && !body.contains(&Kind::Jump(Jump::Continue(*label)));
        let always_run =
            update.statements().iter().chain(body.statements().iter().filter(|_| skips_nothing));
        always_run.filter_map(increment).find_map(|(local, step, next)| {
            let iteration = [condition, body, update].into_iter().flat_map(Node::descendants);
            let assignments =
                iteration.filter_map(Node::assigned_local).filter(|&(other, _)| other == local);
            let (comparison, bound) = Self::bound(condition, local, step)?;
            (assignments.count() == 1).then_some(Self { local, step, next, comparison, bound })
        })
    }

    fn bound(condition: &'p Node, local: LocalId, step: i64) -> Option<(Comparison, &'p Node)> {
        let (comparison, bound) = match &condition.kind {
            Kind::And { left, right } => {
                return Self::bound(left, local, step).or_else(|| Self::bound(right, local, step));
            }
            Kind::Compare { comparison, left, right } if left.kind == Kind::Local(local) => {
                (*comparison, right)
            }
            Kind::Compare { comparison, left, right } if right.kind == Kind::Local(local) => {
                (comparison.swapped(), left)
            }
            _ => return None,
        };
        let ends = match comparison {
            Comparison::Less | Comparison::LessOrEqual => step > 0,
            Comparison::Greater | Comparison::GreaterOrEqual => step < 0,
            Comparison::Equal | Comparison::NotEqual => false,
        };
        ends.then_some((comparison, bound))
    }
}

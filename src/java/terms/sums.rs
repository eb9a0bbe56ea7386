//! Statements that add to a variable, and the parts of them that become terms.

use crate::operations::Operator;
use crate::problem::Span;
use crate::tree::{Kind, Node, TermId};
use crate::types::Type;

/// Whether `statement` is like `x += a`, `x--` or `x = x + a - b`.
pub fn is_addition(statement: &Node) -> bool {
    let Kind::Assign { target, value, .. } = &statement.kind else { return false };
    let is_operation = |node: &Node| matches!(node.kind, Kind::Binary { .. });
    builds_on(value, target) && value != target && value.descendants().any(is_operation)
}

/// Whether `value` is what `target` holds, with any number of things added or subtracted.
fn builds_on(value: &Node, target: &Node) -> bool {
    match &value.kind {
        Kind::OldValue => true,
        Kind::Convert(inner) | Kind::NonNull(inner) => builds_on(inner, target),
        Kind::Binary { operator: Operator::Add, left, right } => {
            builds_on(left, target) || builds_on(right, target)
        }
        Kind::Binary { operator: Operator::Subtract, left, .. } => builds_on(left, target),
        _ => value == target,
    }
}

/// Whether Java drops the fraction of `value`, as it does in `int score = 0; score += 0.5;`.
pub fn is_truncated(value: &Node) -> bool {
    matches!(value.ty, Type::INT | Type::LONG)
        && matches!(&value.kind, Kind::Convert(sum) if sum.ty.is_floating())
}

/// Rewrites the value of an addition.
pub struct Namer<'n> {
    pub term: TermId,
    /// The id of the next new node.
    pub nodes: &'n mut usize,
}

impl Namer<'_> {
    /// Makes a term of each addend where it stands, since floats must be added in the same order.
    pub fn name_addends(&mut self, value: &mut Node, target: &Node) {
        match &mut value.kind {
            Kind::Convert(inner) | Kind::NonNull(inner) => self.name_addends(inner, target),
            Kind::Binary { operator, left, right } => {
                let (base, addend) =
                    if builds_on(left, target) { (left, right) } else { (right, left) };
                self.name_addends(base, target);
                **addend = self.term(Node::clone(addend), *operator == Operator::Subtract);
            }
            _ => {}
        }
    }

    /// Makes `x = value` into `x += term(value - x)`, so that the term is what `x` really gains.
    pub fn name_gain(&mut self, value: &mut Node) {
        let (span, ty) = (value.span, value.ty);
        let [before, subtracted] = [(); 2].map(|()| self.node(span, ty, Kind::OldValue).into());
        let left = value.clone().into();
        let gain = Kind::Binary { operator: Operator::Subtract, left, right: subtracted };
        let gain = self.node(span, ty, gain);
        let right = self.term(gain, false).into();
        *value = self.node(span, ty, Kind::Binary { operator: Operator::Add, left: before, right });
    }

    fn term(&mut self, amount: Node, is_subtracted: bool) -> Node {
        let (span, ty) = (amount.span, amount.ty);
        self.node(span, ty, Kind::Term { term: self.term, is_subtracted, amount: amount.into() })
    }

    fn node(&mut self, span: Span, ty: Type, kind: Kind) -> Node {
        *self.nodes += 1;
        Node { id: *self.nodes - 1, span, ty, kind }
    }
}

//! A short array that is only ever indexed, such as `let count = [0, 0]`, is kept in variables, so
//! that sums into it can be folded.

use super::chains::Changed;
use super::*;
use crate::script::syntax::{Access, Expr, LocalId, Node};

/// An index that is not known tests for each item in turn, so only a few are worth it.
const LONGEST: usize = 4;

/// The variables of a function that start as a short array and are only used as `name[index]`.
pub fn find(function: &syntax::Function) -> Vec<bool> {
    let (mut is_short, mut other_uses) =
        (vec![false; function.locals.len()], vec![0; function.locals.len()]);
    for expr in function.body.descendants() {
        match &expr.node {
            Node::Let(id, value) => {
                is_short[*id] = function.locals[*id].changed
                    && matches!(&value.node, Node::Array(items) if (1..=LONGEST).contains(&items.len()));
            }
            Node::Local(id) => other_uses[*id] += 1,
            Node::Chain(root, links) => {
                if let (Node::Local(id), [link]) = (&root.node, &links[..]) {
                    other_uses[*id] -= i32::from(matches!(link.access, Access::Index(_)));
                }
            }
            _ => {}
        }
    }
    is_short.into_iter().zip(other_uses).map(|(is_short, uses)| is_short && uses == 0).collect()
}

impl Body<'_, '_> {
    pub(super) fn bind_short_array(&mut self, id: LocalId, items: &[Expr]) -> Lowered<()> {
        let own = |item| self.expr(item).map(|value| self.owned(value));
        let values = items.iter().map(own).collect::<Lowered<Vec<_>>>()?;
        let ty = values.iter().fold(self.local_type(id).clone(), |ty, value| ty.or(&value.ty));
        self.charge_items(Operand::Const(2 * LONGEST as i64), &ty);
        let mut slots = vec![self.code.slot(ty.clone()); values.len()];
        slots.iter_mut().zip(&values).for_each(|(slot, value)| self.code.put(slot, value));
        (*self.local_type(id), self.locals[id]) = (ty, Local::ShortArray(slots));
        Ok(())
    }

    /// Reads an item and, if `change` gives another, writes that back.
    pub(super) fn use_short_array(
        &mut self,
        id: LocalId,
        mut slots: Vec<Slot>,
        index: &Value,
        change: impl FnOnce(&mut Self, Value) -> Lowered<Changed>,
    ) -> Lowered {
        let (index, length) = (self.int(index), Operand::Const(slots.len() as i64));
        let place = self.counted_back(index, length);
        self.require(Op::Below, &[place, length]);
        let is_at: Vec<_> = (0..slots.len() as i64)
            .map(|at| self.op(Op::Equal, &[place, Operand::Const(at)]))
            .collect();
        let mut old = self.code.get(&mut slots[0], self.limbs);
        for (slot, &is_here) in slots.iter_mut().zip(&is_at).skip(1) {
            let here = self.code.get(slot, self.limbs);
            old = self.either(is_here, |_| Ok(here), |_| Ok(old))?;
        }
        let (new, result) = change(self, old.with_ownership(Ownership::Borrowed))?;
        for (slot, &is_here) in slots.iter_mut().zip(&is_at).filter(|_| !new.ty.is_never()) {
            self.when(is_here, |body| body.put(slot, |_| Ok(new.clone())))?;
        }
        self.note_type(id, slots[0].ty.clone())?;
        self.locals[id] = Local::ShortArray(slots);
        Ok(result)
    }
}

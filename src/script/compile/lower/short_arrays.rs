//! A short array that is only ever indexed, such as `let count = [0, 0]`, is kept in variables, so
//! that sums into it can be folded.

use super::usage::LONGEST_SHORT_ARRAY;
use super::*;

impl Body<'_, '_> {
    pub(super) fn bind_short_array(&mut self, id: LocalId, items: &[Expr]) -> Lowered<()> {
        let own = |item| self.expr(item).map(|value| self.owned(value));
        let values = items.iter().map(own).collect::<Lowered<Vec<_>>>()?;
        let ty = values.iter().fold(self.local_type(id).clone(), |ty, value| ty.or(&value.ty));
        self.charge_items(Operand::Const(2 * LONGEST_SHORT_ARRAY as i64), &ty);
        let mut slots = vec![self.code.slot(ty.clone()); values.len()];
        slots.iter_mut().zip(&values).for_each(|(slot, value)| self.code.put(slot, value));
        self.check_type(&ty)?;
        (*self.local_type(id), self.locals[id]) = (ty, Local::ShortArray(slots));
        Ok(())
    }

    /// An item, and for each slot whether that is the one.
    pub(super) fn short_array_item(
        &mut self,
        slots: &mut [Slot],
        index: &Value,
    ) -> Lowered<(Value, Vec<Operand>)> {
        let (index, length) = (self.int(index), Operand::Const(slots.len() as i64));
        let place = self.counted_back(index, length);
        self.check(Op::Below, &[place, length]);
        let is_at: Vec<_> = (0..slots.len() as i64)
            .map(|at| self.op(Op::Equal, &[place, Operand::Const(at)]))
            .collect();
        let mut item = self.code.get(&mut slots[0], self.limbs);
        for (slot, &is_here) in slots.iter_mut().zip(&is_at).skip(1) {
            let here = self.code.get(slot, self.limbs);
            item = self.either(is_here, |_| Ok(here), |_| Ok(item))?;
        }
        Ok((item, is_at))
    }

    pub(super) fn edit_short_array(
        &mut self,
        id: LocalId,
        mut slots: Vec<Slot>,
        index: &Value,
        edit: impl FnOnce(&mut Self, Value) -> Lowered<Changed>,
    ) -> Lowered<Changed> {
        let (old, is_at) = self.short_array_item(&mut slots, index)?;
        let changed = edit(self, old.clone())?;
        for (slot, &is_here) in slots.iter_mut().zip(&is_at) {
            self.when(is_here, |body| {
                body.code.update(slot, Some(&old), &changed.new);
                Ok(())
            })?;
        }
        self.note_type(id, slots[0].ty.clone())?;
        self.locals[id] = Local::ShortArray(slots);
        Ok(changed)
    }
}

//! A record in an array is *boxed*, as an array of its fields. A field has the same place in every
//! box, so that boxes need no rewriting when the array's type gains a field.

use super::*;

/// A longer key would take more of the interpreter's memory than is charged for a field.
const LONGEST_BOXED_KEY: usize = 64;

impl Body<'_, '_> {
    /// The place in a box of each field of `ty`. Of two that would share one, the second moves to
    /// a place that no field has, and the script is lowered again.
    fn lay_out(&mut self, ty: &Type) -> Lowered<Vec<usize>> {
        if ty.fields().any(|(name, _)| name.len() > LONGEST_BOXED_KEY) {
            return Err(self.unsupported("a map in an array with a key this long"));
        }
        let Lowering { places, constants, mixed, must_repeat, .. } = &mut *self.lowering;
        let mut taken = std::collections::BTreeSet::new();
        for (name, _) in ty.fields() {
            if places.get(name).is_some_and(|&place| !taken.insert(place)) {
                let unused = places.values().max().map_or(0, |last| last + 1);
                places.insert(name.clone(), unused);
                taken.insert(unused);
                constants.clear();
                mixed.clear();
                *must_repeat = true;
            }
        }
        let mut free = (0..).filter(|place| !taken.contains(place));
        let place = |(name, _): (&Name, _)| {
            *places.entry(name.clone()).or_insert_with(|| free.next().unwrap_or(0))
        };
        Ok(ty.fields().map(place).collect())
    }

    /// Gives their own places to the fields of every record inside a type.
    pub(super) fn lay_out_all(&mut self, ty: &Type) -> Lowered<()> {
        self.lay_out(ty)?;
        ty.inside().try_for_each(|inner| self.lay_out_all(inner))
    }

    pub(super) fn boxed(&mut self, record: &Value, frozen: bool) -> Lowered<Operand> {
        let places = self.lay_out(&record.ty)?;
        let mut items = vec![
            self.as_item(&Value::absent(), frozen)?;
            places.iter().max().map_or(0, |last| last + 1)
        ];
        for (place, field) in places.into_iter().zip(record.fields.values()) {
            items[place] = self.as_item(field, frozen)?;
        }
        self.code.size += items.len();
        Ok(self.allocate(&items.concat(), frozen))
    }

    pub(super) fn unboxed(&mut self, boxed: Operand, ty: &Type) -> Lowered {
        let places = self.lay_out(ty)?.into_iter().map(|place| Operand::Const(place as i64));
        let field = |((name, ty), place): ((&Name, &Type), _)| {
            // A box may end before a field that it lacks.
            let length = self.op(Op::Length, &[boxed]);
            let is_inside =
                if ty.may_be(Kind::Absent) { self.op(Op::Below, &[place, length]) } else { TRUE };
            let read = |body: &mut Self| body.stored_item(boxed, place, ty);
            Ok((name.clone(), self.either(is_inside, read, |_| Ok(Value::absent()))?))
        };
        ty.fields().zip(places).map(field).collect::<Lowered<_>>().map(Value::record)
    }

    /// Changes the box of `old`, an item of `array`, into `new`, if it surely has the room.
    pub(super) fn store_fields(
        &mut self,
        array: Operand,
        place: Operand,
        old: &Value,
        new: &Value,
    ) -> Lowered<bool> {
        let both = old.ty.or(&new.ty);
        let fits = |name| {
            !old.ty.field(name).may_be(Kind::Absent) || old.field(name).is_same(&new.field(name))
        };
        if both.kind() != Some(Kind::Record) || !both.fields().all(|field| fits(field.0)) {
            return Ok(false);
        }
        let boxed = self.op(Op::Item(1), &[array, place]);
        for ((name, _), place) in both.fields().zip(self.lay_out(&both)?) {
            self.store(boxed, Operand::Const(place as i64), &old.field(name), &new.field(name))?;
        }
        Ok(true)
    }
}

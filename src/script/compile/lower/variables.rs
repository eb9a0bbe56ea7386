//! Variables: starting their lives, reading them, and writing them back.

use super::*;

impl Body<'_, '_> {
    /// Starts a variable's life.
    pub(super) fn bind(&mut self, id: LocalId, value: Value) -> Lowered<()> {
        if !self.function().locals[id].changed {
            self.locals[id] = Local::Fixed(self.snapshot(value).with_ownership(Ownership::Shared));
            return Ok(());
        }
        let value = self.for_variable(id, value);
        let known = self.local_type(id);
        *known = known.or(&value.ty);
        let ty = known.clone();
        let mut slot = self.code.slot(ty);
        self.code.put(&mut slot, &value);
        self.locals[id] = Local::Changing(slot);
        Ok(())
    }

    /// `value` as a variable's own. A view that will be edited is copied now, not at each edit.
    pub(super) fn for_variable(&mut self, id: LocalId, value: Value) -> Value {
        let value = self.owned(value);
        if self.usage().is_edited[id] { self.thawed(value) } else { value }
    }

    pub(super) fn local_type(&mut self, id: LocalId) -> &mut Type {
        let instance = *self.lowering.active.last().expect("only instances have locals");
        &mut self.lowering.instances[instance].locals[id]
    }

    pub(super) fn note_type(&mut self, id: LocalId, ty: Type) -> Lowered<()> {
        let ty = self.local_type(id).or(&ty);
        if *self.local_type(id) != ty {
            self.check_type(&ty)?;
            (*self.local_type(id), self.lowering.must_repeat) = (ty, true);
        }
        Ok(())
    }

    /// The fields with which `steps` start, as far as a variable has slots for them.
    pub(super) fn known_fields<'e>(&self, id: LocalId, steps: &[Step<'e>]) -> Vec<&'e Name> {
        let Local::Changing(slot) = &self.locals[id] else { return Vec::new() };
        let mut ty = slot.ty.clone();
        let fields = steps.iter().map_while(|step| {
            let Access::Field(name, _) = &step.link.access else { return None };
            ty = (ty.kind() == Some(Kind::Record)).then(|| ty.field(name))?;
            (!ty.may_be(Kind::Absent)).then_some(name)
        });
        fields.collect()
    }

    /// A variable, or the part of it at the end of some of its `known_fields`.
    pub(super) fn read_local(&mut self, id: LocalId, fields: &[&Name]) -> Value {
        // Unlike the function's own variables, `this` lives on after it returns.
        let is_this = self.function().this == Some(id);
        let ownership = if is_this { Ownership::Unknown } else { Ownership::Borrowed };
        match &mut self.locals[id] {
            Local::Unbound => self.fail(),
            Local::Fixed(value) => value.clone(),
            Local::Changing(slot) => {
                let slot = fields.iter().fold(slot, |slot, name| slot.field(name));
                self.code.get(slot, self.limbs).with_ownership(ownership)
            }
            Local::ShortArray(_) => unreachable!("a short array is only indexed"),
        }
    }

    /// Replaces what `read_local` gave by `new`, which must be the variable's own.
    pub(super) fn write_local(
        &mut self,
        id: LocalId,
        fields: &[&Name],
        old: &Value,
        new: &Value,
    ) -> Lowered<()> {
        let slot = match &mut self.locals[id] {
            Local::Changing(slot) => slot,
            Local::Unbound => return Ok(()),
            _ => return Err(self.unsupported("this kind of assignment")),
        };
        let before = slot.ty.clone();
        write_field(&mut self.code, slot, fields, old, new);
        let after = slot.ty.clone();
        if after == before { Ok(()) } else { self.note_type(id, after) }
    }

    /// Whether running `expr` may change a variable that `is_watched`.
    pub(super) fn may_change(&mut self, expr: &Expr, is_watched: impl Fn(LocalId) -> bool) -> bool {
        let (tree, function) = (self.lowering.tree, self.function());
        let mut visited = 0;
        let found = expr.descendants().inspect(|_| visited += 1).any(|inner| match &inner.node {
            Node::NamedClosure(closure) => {
                closure.captures.iter().any(|&id| function.locals[id].changed && is_watched(id))
            }
            _ => {
                inner.changes(tree, &function.locals).and_then(Expr::local).is_some_and(&is_watched)
            }
        });
        self.lowering.size += visited / 16;
        found
    }
}

fn write_field(code: &mut Code, slot: &mut Slot, fields: &[&Name], old: &Value, new: &Value) {
    let Some((name, deeper)) = fields.split_first() else {
        return code.update(slot, Some(old), new);
    };
    write_field(code, slot.field(name), deeper, old, new);
    let ty = slot.field(name).ty.clone();
    if ty != slot.ty.field(name) {
        slot.ty.set_field(name, ty);
    }
}

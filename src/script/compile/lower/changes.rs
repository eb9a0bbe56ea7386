//! Assignments and methods that change part of a variable in place.

use super::records::Key;
use super::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// `=`, which may add a field.
    Replace,
    /// `+=` and the like.
    Update,
    Method,
}

/// What is done to the value at the end of the steps.
pub type Edit<'e, B> = &'e mut dyn FnMut(&mut B, Value) -> Lowered<Changed>;

impl Body<'_, '_> {
    pub(super) fn assign(
        &mut self,
        target: &Expr,
        operator: Option<&str>,
        value: &Expr,
    ) -> Lowered {
        let at = self.at;
        let (root, links) = match &target.node {
            Node::Chain(root, links) => (&**root, &links[..]),
            _ => (target, &[][..]),
        };
        let Some(id) = root.local() else {
            return Err(self.unsupported("this kind of assignment"));
        };
        let value = self.expr(value)?;
        let value = if links.is_empty() && operator.is_none() {
            self.for_variable(id, value)
        } else {
            self.owned(value)
        };
        let steps = self.steps(links, true)?;
        self.at = at;
        self.code.charge(2 * fuel::NODE);
        let purpose = if operator.is_some() { Purpose::Update } else { Purpose::Replace };
        self.change_local(id, &steps, purpose, &mut |body, old| {
            let new = match operator {
                None => value.clone(),
                Some("+") if old.ty.may_be(Kind::Array) => {
                    body.cases(&old, |body, old| match old.kind() {
                        Some(Kind::Array) => {
                            body.cases(&value, |body, more| body.extend(old.clone(), more))
                        }
                        _ => body.binary("+", &old, &value),
                    })?
                }
                Some(symbol) => body.binary(symbol, &old, &value)?,
            };
            Ok(Changed::new(new, Value::unit()))
        })
    }

    /// Changes what a variable holds at the end of `steps`, and gives the edit's result.
    pub(super) fn change_local(
        &mut self,
        id: LocalId,
        steps: &[Step],
        purpose: Purpose,
        edit: Edit<Self>,
    ) -> Lowered {
        if let Local::ShortArray(slots) = &self.locals[id] {
            let slots = slots.clone();
            let changed =
                self.edit_short_array(id, slots, &steps[0].operands[0], |body, item| {
                    body.change_within(item, &steps[1..], purpose, edit)
                })?;
            return self.finish_change(changed);
        }
        let fields = self.known_fields(id, steps);
        let old = self.read_local(id, &fields).with_ownership(Ownership::Fresh);
        let changed = self.change_within(old.clone(), &steps[fields.len()..], purpose, edit)?;
        self.write_local(id, &fields, &old, &changed.new)?;
        self.finish_change(changed)
    }

    fn change_within(
        &mut self,
        mut holder: Value,
        steps: &[Step],
        purpose: Purpose,
        edit: Edit<Self>,
    ) -> Lowered<Changed> {
        let Some((step, deeper)) = steps.split_first() else { return edit(self, holder) };
        self.check_size()?;
        // With `()` set aside most holders have one kind, and what stays the same is plain to see.
        if holder.ty.is_mixed() && holder.ty.may_be(Kind::Unit) && !step.link.optional {
            let is_unit = self.is(&holder, Kind::Unit);
            self.check(Op::Xor, &[is_unit, TRUE]);
            holder = holder.without(Kind::Unit, self.limbs);
        }
        let is_collection = holder.ty.may_be(Kind::Array) || holder.ty.may_be(Kind::Record);
        self.change_cases(holder, &mut |body, holder| match (holder.kind(), &step.link.access) {
            (Some(Kind::Unit), _) if step.link.optional => Ok(Changed::new(holder, Value::unit())),
            (Some(Kind::Array), Access::Index(_)) => {
                let array = body.thawed(holder);
                let place = body.place(&array, &step.operands[0]);
                let old = body.item(&array, place)?;
                let changed = body.change_within(old.clone(), deeper, purpose, edit)?;
                body.store(array.word(0), place, &old, &changed.new)?;
                let item = array.ty.item().or(&changed.new.ty);
                Ok(Changed { new: Value::array(array.word(0), item), ..changed })
            }
            (Some(Kind::Record), access) => {
                let key = match access {
                    Access::Field(name, _) => Key::Known(name.clone()),
                    _ => body.key(&step.operands[0])?,
                };
                body.change_field(&holder, &key, deeper, purpose, edit)
            }
            (Some(Kind::Int | Kind::Name | Kind::Text), Access::Index(_)) if !is_collection => {
                Err(body.unsupported("changing a bit or a letter"))
            }
            (Some(Kind::Int | Kind::Error), _) => Ok(Changed::new(holder, body.give_up())),
            // The method changes a copy, as in `square.row.double()`.
            _ if purpose == Purpose::Method => {
                let part = body.follow(holder.clone(), std::slice::from_ref(step))?;
                Ok(Changed { new: holder, ..body.change_within(part, deeper, purpose, edit)? })
            }
            _ => Ok(Changed::new(Value::never(), body.mismatch(&[&holder]))),
        })
    }

    fn change_field(
        &mut self,
        record: &Value,
        key: &Key,
        deeper: &[Step],
        purpose: Purpose,
        edit: Edit<Self>,
    ) -> Lowered<Changed> {
        let (mut old, may_add) =
            (self.look_up_field(record, key)?, deeper.is_empty() && purpose == Purpose::Replace);
        // What Rhai makes of any other change to a missing field is left to it.
        if !may_add && old.ty.may_be(Kind::Absent) {
            let is_absent = self.is(&old, Kind::Absent);
            self.require(Op::Xor, &[is_absent, TRUE]);
            old = old.without(Kind::Absent, self.limbs);
        }
        let changed = self.change_within(old, deeper, purpose, edit)?;
        Ok(Changed { new: self.with_field(record, key, changed.new.clone(), may_add)?, ..changed })
    }

    /// One of the built-in functions that change an array or a record, which must be our own.
    pub(super) fn change(
        &mut self,
        function: api::Change,
        object: Value,
        arguments: &[Value],
    ) -> Lowered<Changed> {
        self.change_cases(object, &mut |body, object| match object.kind() {
            Some(Kind::Array) => body.change_array(function, object, arguments),
            Some(Kind::Record) => body.change_record(function, object, arguments),
            _ => Ok(Changed::new(Value::never(), body.mismatch(&[&object]))),
        })
    }

    /// As `cases`, for a change.
    fn change_cases(&mut self, value: Value, each: Edit<Self>) -> Lowered<Changed> {
        match value.kind() {
            Some(_) => each(self, value),
            None => self.cases(&value, |body, value| each(body, value).map(pack)).map(unpack),
        }
    }

    /// As `either`, for a change.
    pub(super) fn either_change(
        &mut self,
        flag: Operand,
        then: impl FnOnce(&mut Self) -> Lowered<Changed>,
        otherwise: impl FnOnce(&mut Self) -> Lowered<Changed>,
    ) -> Lowered<Changed> {
        match flag {
            TRUE => then(self),
            FALSE => otherwise(self),
            _ => self
                .either(flag, |body| then(body).map(pack), |body| otherwise(body).map(pack))
                .map(unpack),
        }
    }
}

const PARTS: [&str; 3] = ["new", "result", "thrown"];

/// A change as one value, so that it can come out of a branch.
fn pack(Changed { new, result, thrown }: Changed) -> Value {
    let record =
        Value::record(PARTS.map(Name::from).into_iter().zip([new, result, thrown]).collect());
    let ownership = record.fields["result"].ownership;
    record.with_ownership(ownership)
}

fn unpack(packed: Value) -> Changed {
    if packed.ty.is_never() {
        return Changed::new(Value::never(), Value::never());
    }
    let [new, result, thrown] = PARTS.map(|name| packed.field(name));
    let [new, thrown] = [new, thrown].map(|value| value.with_ownership(Ownership::Fresh));
    Changed { new, result, thrown }
}

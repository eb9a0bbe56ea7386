//! Indexes, fields and methods, read or changed in place.

use super::*;
use crate::script::syntax::{Access, Call, Expr, Link, LocalId, Node};

/// What a place holds after a change, and what the change returns.
pub type Changed = (Value, Value);

impl Body<'_, '_> {
    pub(super) fn chain(&mut self, root: &Expr, links: &[Link]) -> Lowered {
        if links.iter().any(|link| link.optional) {
            return Err(self.unsupported("`?.`"));
        }
        self.code.charge(fuel::LINK * links.len() as u64);
        let mut operands = Vec::new();
        for link in links {
            operands.push(self.link_operands(&link.access)?);
        }
        let indexes =
            links.iter().take_while(|link| matches!(link.access, Access::Index(_))).count();
        let (mut value, done) = match (&root.node, links.get(indexes).map(|link| &link.access)) {
            (&Node::Local(id), Some(Access::Method(call))) if self.is_change(call) => {
                self.at = call.at;
                let change =
                    |body: &mut Self, array| body.change(&call.name, array, &operands[indexes]);
                (self.change_local(id, &operands[..indexes].concat(), change)?, indexes + 1)
            }
            (&Node::Local(id), _) if self.is_short_array[id] => {
                (self.change_local(id, &operands[0], |_, item| Ok((Value::never(), item)))?, 1)
            }
            _ => (self.root(root)?, 0),
        };
        for (link, operands) in links.iter().zip(&operands).skip(done) {
            value = self.follow(&value, &link.access, operands)?;
        }
        if matches!(links.last(), Some(Link { access: Access::Index(_), .. })) {
            self.charge_copy(&value)?;
        }
        Ok(value)
    }

    pub(super) fn is_change(&self, call: &Call) -> bool {
        matches!(call.callee, syntax::Callee::Builtin(builtin) if builtin.changes_object())
    }

    fn link_operands(&mut self, access: &Access) -> Lowered<Vec<Value>> {
        let is_kept = matches!(access, Access::Method(call) if self.is_change(call));
        let each = |operand| {
            let value = if is_kept { self.expr(operand)? } else { self.read_only(operand)? };
            Ok(self.snapshot(value))
        };
        access.operands().iter().map(each).collect()
    }

    fn follow(&mut self, object: &Value, access: &Access, operands: &[Value]) -> Lowered {
        match access {
            Access::Index(_) => {
                self.cases(object, |body, object| body.index(&object, &operands[0]))
            }
            Access::Field(name, at) => {
                self.at = *at;
                if api::Builtin::getter(name).is_some() {
                    return self.builtin(name, std::slice::from_ref(object));
                }
                self.cases(object, |body, object| Ok(body.field(&object, name)))
            }
            Access::Method(call) => {
                self.at = call.at;
                let arguments = [std::slice::from_ref(object), operands].concat();
                let is_own = call.own().is_some();
                let is_apis = |kind| {
                    let owner = match kind {
                        Kind::Board => api::Owner::Board,
                        Kind::Set => api::Owner::Set,
                        Kind::Judge => api::Owner::Judge,
                        _ => return false,
                    };
                    matches!(call.callee, syntax::Callee::Either { builtin, .. } if builtin.owner() == Some(owner))
                };
                if is_own && !object.ty.kinds().all(is_apis) {
                    return Err(self.unsupported("calling a script's own function as a method"));
                }
                self.code.charge(if is_own { 4 * fuel::CALL } else { 0 });
                self.builtin(&call.name, &arguments)
            }
        }
    }

    fn index(&mut self, object: &Value, index: &Value) -> Lowered {
        Ok(match object.kind() {
            Some(Kind::Array) => {
                let place = self.place(object, index);
                self.item(object, place)
            }
            Some(Kind::Grid) => Value::new(Kind::Row, &[self.line(index)]),
            Some(Kind::Row) => {
                let col = self.line(index);
                self.piece_at(object.word(0), col)
            }
            Some(Kind::Int) if !index.ty.may_be(Kind::Range) => {
                let index = self.int(index);
                let bit = self.counted_back(index, Operand::Const(64));
                self.require(Op::Below, &[bit, Operand::Const(64)]);
                let shifted = self.op(Op::ShiftRight, &[object.word(0), bit]);
                Value::bool(self.op(Op::And, &[shifted, TRUE]))
            }
            Some(Kind::Int | Kind::Name | Kind::Text) => {
                return Err(self.unsupported("indexing a string or a range of bits"));
            }
            _ => self.give_up(),
        })
    }

    /// Changes what a variable holds at the end of `indexes`.
    pub(super) fn change_local(
        &mut self,
        id: LocalId,
        indexes: &[Value],
        change: impl FnOnce(&mut Self, Value) -> Lowered<Changed>,
    ) -> Lowered {
        if let Local::ShortArray(slots) = &self.locals[id] {
            return self.use_short_array(id, slots.clone(), &indexes[0], change);
        }
        let old = self.read_local(id);
        let (new, result) = self.change_within(old, indexes, change)?;
        self.write_local(id, &new).map(|()| result)
    }

    fn change_within(
        &mut self,
        holder: Value,
        indexes: &[Value],
        change: impl FnOnce(&mut Self, Value) -> Lowered<Changed>,
    ) -> Lowered<Changed> {
        let Some((index, deeper)) = indexes.split_first() else { return change(self, holder) };
        if !holder.ty.may_be(Kind::Array)
            && holder.ty.may_hold(&[Kind::Int, Kind::Name, Kind::Text])
        {
            return Err(self.unsupported("assigning to a bit or a letter"));
        }
        let array = self.expect(&holder, Kind::Array);
        let place = self.place(&array, index);
        let old = self.item(&array, place);
        let (new, result) = self.change_within(old, deeper, change)?;
        // An array that is only changed further in stays where it is.
        if deeper.is_empty() {
            self.store(&array, place, &new)?;
        }
        let item = array.ty.item().or(&new.ty);
        Ok((Value::array(array.word(0), item, Ownership::Fresh), result))
    }
}

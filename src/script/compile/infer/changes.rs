//! How assignments and methods widen the type of the variable that they change.

use super::chains::TypedLink;
use super::fact::{Effect, Fact};
use super::function::FunctionInference;
use super::program::Inferred;
use super::{operators, records};
use crate::compile::heap::Kind;
use crate::compile::types::Type;
use crate::syntax::{Access, Expr, LocalId};

/// What is done to the value at the end of some links.
#[derive(Clone, Copy)]
enum Edit<'e> {
    /// `=`, which may add a field.
    Replace(&'e Type),
    /// `+=` and the like.
    Update(&'e str, &'e Fact),
    Method(&'e TypedLink<'e>),
}

impl FunctionInference<'_, '_> {
    pub fn assign(&mut self, target: &Expr, operator: Option<&str>, value: &Expr) -> Inferred {
        let at = self.program.at;
        let (root, links) = target.root_and_links();
        // Lowering refuses any other target.
        let Some(id) = root.local() else { return Ok(Fact::NEVER) };
        let mut value = self.expr(value)?;
        if links.is_empty() && operator.is_none() {
            value = self.as_stored_in(id, value.ty).into();
        }
        let links = self.typed_links(links)?;
        self.program.at = at;
        let edit = operator.map_or(Edit::Replace(&value.ty), |symbol| Edit::Update(symbol, &value));
        self.change_variable(id, &links, edit)
    }

    /// Calls a method that changes the part of a variable at the end of `path`.
    pub fn call_on_variable(
        &mut self,
        id: LocalId,
        path: &[TypedLink],
        method: &TypedLink,
    ) -> Inferred {
        self.change_variable(id, path, Edit::Method(method))
    }

    fn change_variable(&mut self, id: LocalId, path: &[TypedLink], edit: Edit) -> Inferred {
        let old = self.read(id).ty;
        let effect = self.change_within(old, path, edit)?;
        self.widen(id, &effect.new).map(|()| effect.result)
    }

    fn change_within(&mut self, holder: Type, path: &[TypedLink], edit: Edit) -> Inferred<Effect> {
        let Some((link, deeper)) = path.split_first() else { return self.apply(edit, holder) };
        self.program.spend(1)?;
        let mut union = Effect::default();
        for kind in holder.kinds() {
            union = union.or(&self.change_part(kind, holder.narrowed(kind), link, deeper, edit)?);
        }
        Ok(union)
    }

    /// Changes the part that `link` picks of `holder`, which is of one `kind`.
    fn change_part(
        &mut self,
        kind: Kind,
        holder: Type,
        link: &TypedLink,
        deeper: &[TypedLink],
        edit: Edit,
    ) -> Inferred<Effect> {
        match (kind, &link.link.access) {
            (Kind::Unit, _) if link.link.optional => Ok(Effect::new(holder, Kind::Unit)),
            (Kind::Array, Access::Index(_)) => {
                let effect = self.change_within(holder.item(), deeper, edit)?;
                Ok(Effect { new: self.program.array_of(holder.item().or(&effect.new))?, ..effect })
            }
            (Kind::Record, access) => {
                let key = match access {
                    Access::Field(name, _) => Some(name),
                    _ => link.operands[0].key(),
                };
                let may_add = deeper.is_empty() && matches!(edit, Edit::Replace(_));
                let old = records::look_up(&holder, key).without(Kind::Absent);
                let effect = self.change_within(old, deeper, edit)?;
                let new = records::write(self.program, &holder, key, &effect.new, may_add)?;
                Ok(Effect { new, ..effect })
            }
            // The method changes a copy, as in `square.row.double()`.
            _ if matches!(edit, Edit::Method(_)) => {
                let part = self.follow(holder.clone().into(), std::slice::from_ref(link))?;
                Ok(Effect { new: holder, ..self.change_within(part.ty, deeper, edit)? })
            }
            _ => Ok(Effect::default()),
        }
    }

    fn apply(&mut self, edit: Edit, old: Type) -> Inferred<Effect> {
        match edit {
            Edit::Replace(new) => Ok(Effect::new(new.clone(), Kind::Unit)),
            Edit::Update(symbol, value) => {
                let new = operators::update(self.program, symbol, old, value)?;
                Ok(Effect::new(new.ty, Kind::Unit))
            }
            Edit::Method(method) if method.link.optional && old.may_be(Kind::Unit) => {
                let skipped = Effect::new(Kind::Unit.into(), Kind::Unit);
                Ok(skipped.or(&self.method(old.without(Kind::Unit).into(), method)?))
            }
            Edit::Method(method) => self.method(old.into(), method),
        }
    }
}

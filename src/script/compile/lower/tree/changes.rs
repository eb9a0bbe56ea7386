//! Assignments and methods that change part of a variable in place.

use super::function::{FunctionLowering, Step};
use crate::api::Change;
use crate::compile::heap::Kind;
use crate::compile::ir::{Op, TRUE};
use crate::compile::lower::build::builder::Lowered;
use crate::compile::lower::build::changed::Changed;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::records::{self, Key};
use crate::compile::lower::operations::{builtins, copies, items, operators, storage};
use crate::syntax::{Access, Expr, LocalId};

/// What is done to the part of a variable at the end of some steps.
#[derive(Clone, Copy)]
pub enum Edit<'e> {
    /// `=`, which may add a field.
    Replace(&'e Value),
    /// `+=` and the like.
    Update(&'e str, &'e Value),
    Method(&'e Step<'e>),
    /// A function such as `push(list, x)`, with its other arguments.
    Builtin(Change, &'e [Value]),
}

pub fn assign(
    lowering: &mut FunctionLowering,
    target: &Expr,
    operator: Option<&str>,
    value: &Expr,
) -> Lowered {
    let at = lowering.builder.at;
    let (root, links) = target.root_and_links();
    let Some(id) = root.local() else {
        return Err(lowering.builder.unsupported("this kind of assignment"));
    };
    let value = lowering.expr(value)?;
    let value = if links.is_empty() && operator.is_none() {
        lowering.variables.as_stored_in(&mut lowering.builder, id, value)
    } else {
        copies::owned(&mut lowering.builder, value)
    };
    let steps = lowering.steps(links, true)?;
    lowering.builder.at = at;
    lowering.builder.code.charge(2 * fuel::NODE);
    let edit = operator.map_or(Edit::Replace(&value), |symbol| Edit::Update(symbol, &value));
    edit.apply_to_variable(lowering, id, &steps)
}

impl Edit<'_> {
    /// Changes what a variable holds at the end of `steps`, and gives the edit's result.
    pub fn apply_to_variable(
        self,
        lowering: &mut FunctionLowering,
        id: LocalId,
        steps: &[Step],
    ) -> Lowered {
        if lowering.variables.is_short_array(id) {
            let index = &steps[0].operands[0];
            let item = lowering.variables.read_short_array(&mut lowering.builder, id, index)?;
            let changed = self.apply_within(lowering, item.value.clone(), &steps[1..])?;
            lowering.variables.write_short_array(&mut lowering.builder, id, &item, &changed.new)?;
            return changed.finish(&mut lowering.builder);
        }
        let fields = lowering.variables.known_fields(id, steps.iter().map(|step| step.link));
        let old = lowering.variables.read(&mut lowering.builder, id, &fields);
        let old = old.with_ownership(Ownership::Fresh);
        // Before the change, which may throw when it is half done, and after it.
        lowering.variables.forget_weight(&mut lowering.builder, id, steps.len());
        let changed = self.apply_within(lowering, old.clone(), &steps[fields.len()..])?;
        lowering.variables.forget_weight(&mut lowering.builder, id, steps.len());
        lowering.variables.write(&mut lowering.builder, id, &fields, &old, &changed.new)?;
        changed.finish(&mut lowering.builder)
    }

    fn apply(self, lowering: &mut FunctionLowering, old: Value) -> Lowered<Changed> {
        let builder = &mut lowering.builder;
        match self {
            Self::Replace(new) => Ok(Changed::new(new.clone(), Value::unit())),
            Self::Update(symbol, value) => {
                Ok(Changed::new(operators::update(builder, symbol, &old, value)?, Value::unit()))
            }
            Self::Method(step) => lowering.optional_method(old, step),
            Self::Builtin(function, arguments) => {
                builtins::change_collection(builder, function, old, arguments)
            }
        }
    }

    fn apply_within(
        self,
        lowering: &mut FunctionLowering,
        mut holder: Value,
        steps: &[Step],
    ) -> Lowered<Changed> {
        let Some((step, deeper)) = steps.split_first() else { return self.apply(lowering, holder) };
        let builder = &mut lowering.builder;
        builder.check_size()?;
        // With `()` set aside most holders have one kind, and what stays the same is plain to see.
        if holder.ty.is_mixed() && holder.ty.may_be(Kind::Unit) && !step.link.optional {
            let is_unit = builder.is(&holder, Kind::Unit);
            builder.check(Op::Xor, &[is_unit, TRUE]);
            holder = holder.without(Kind::Unit, builder.limbs);
        }
        let is_collection = holder.ty.may_be(Kind::Array) || holder.ty.may_be(Kind::Record);
        Changed::cases(lowering, holder, |lowering, holder| {
            match (holder.kind(), &step.link.access) {
                (Some(Kind::Unit), _) if step.link.optional => {
                    Ok(Changed::new(holder, Value::unit()))
                }
                (Some(Kind::Array), Access::Index(_)) => {
                    self.apply_to_item(lowering, holder, &step.operands[0], deeper)
                }
                (Some(Kind::Record), access) => {
                    let key = match access {
                        Access::Field(name, _) => Key::Known(name.clone()),
                        _ => records::key_of(&mut lowering.builder, &step.operands[0])?,
                    };
                    self.apply_to_field(lowering, &holder, &key, deeper)
                }
                (Some(Kind::Int | Kind::Name | Kind::Text), Access::Index(_)) if !is_collection => {
                    Err(lowering.builder.unsupported("changing a bit or a letter"))
                }
                (Some(Kind::Int | Kind::Error), _) => {
                    Ok(Changed::new(holder, lowering.builder.give_up()))
                }
                // The method changes a copy, as in `square.row.double()`.
                _ if matches!(self, Self::Method(_)) => {
                    let part = lowering.follow(holder.clone(), std::slice::from_ref(step))?;
                    Ok(Changed { new: holder, ..self.apply_within(lowering, part, deeper)? })
                }
                _ => Ok(Changed::new(Value::never(), lowering.builder.mismatch(&[&holder]))),
            }
        })
    }

    fn apply_to_item(
        self,
        lowering: &mut FunctionLowering,
        array: Value,
        index: &Value,
        deeper: &[Step],
    ) -> Lowered<Changed> {
        let array = copies::thawed(&mut lowering.builder, array);
        let place = storage::checked_place(&mut lowering.builder, &array, index);
        let old = items::read_item(&mut lowering.builder, &array, place)?;
        let changed = self.apply_within(lowering, old.clone(), deeper)?;
        items::store(&mut lowering.builder, array.word(0), place, &old, &changed.new)?;
        let item = array.ty.item().or(&changed.new.ty);
        Ok(Changed { new: Value::array(array.word(0), item), ..changed })
    }

    fn apply_to_field(
        self,
        lowering: &mut FunctionLowering,
        record: &Value,
        key: &Key,
        deeper: &[Step],
    ) -> Lowered<Changed> {
        let builder = &mut lowering.builder;
        let mut old = records::look_up_field(builder, record, key)?;
        let may_add = deeper.is_empty() && matches!(self, Self::Replace(_));
        // What Rhai makes of any other change to a missing field is left to it.
        if !may_add && old.ty.may_be(Kind::Absent) {
            let is_absent = builder.is(&old, Kind::Absent);
            builder.require(Op::Xor, &[is_absent, TRUE]);
            old = old.without(Kind::Absent, builder.limbs);
        }
        let changed = self.apply_within(lowering, old, deeper)?;
        let value = changed.new.clone();
        let new = records::with_field(&mut lowering.builder, record, key, value, may_add)?;
        Ok(Changed { new, ..changed })
    }
}

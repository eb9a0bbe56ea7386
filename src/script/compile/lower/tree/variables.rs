//! A function's variables: starting their lives, reading them, and writing them back.

use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::code::Slot;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::{charges, copies, storage};
use crate::compile::types::Type;
use crate::compile::usage::{LONGEST_SHORT_ARRAY, Usage};
use crate::syntax::{self, Access, Link, LocalId, Name};

pub struct Variables<'a> {
    function: &'a syntax::Function,
    usage: &'a Usage,
    /// The inferred type of each variable that changes.
    types: Vec<Type>,
    locals: Vec<Local>,
    grids: Vec<Option<Grid>>,
}

/// An array of arrays in a variable. Each copy of it is charged by its weight, and finding that
/// takes a pass over its rows, so the weight is kept until its shape may change.
#[derive(Clone)]
struct Grid {
    dimensions: usize,
    /// Zero while it is not known.
    weight: Slot,
}

#[derive(Clone)]
enum Local {
    /// `this`, in a call that does not bind it.
    Unbound,
    Fixed(Value),
    Changing(Slot),
    /// A short array that is only ever indexed, such as `let count = [0, 0]`, has a slot for each
    /// item, so that sums into it can be folded.
    ShortArray(Vec<Slot>),
}

/// An item of a short array, with a flag for each slot that says whether it is that one.
pub struct PickedItem {
    pub value: Value,
    is_in: Vec<Operand>,
}

impl<'a> Variables<'a> {
    pub fn new(function: &'a syntax::Function, usage: &'a Usage, types: Vec<Type>) -> Self {
        let count = function.locals.len();
        Self {
            function,
            usage,
            types,
            locals: vec![Local::Unbound; count],
            grids: vec![None; count],
        }
    }

    pub fn inferred_type(&self, id: LocalId) -> Type {
        self.types[id].clone()
    }

    pub fn is_short_array(&self, id: LocalId) -> bool {
        self.usage.is_short_array[id]
    }

    pub fn bind(&mut self, builder: &mut Builder, id: LocalId, value: Value) -> Lowered<()> {
        let is_changed = self.function.locals[id].changed;
        let dimensions =
            charges::grid_dimensions(if is_changed { &self.types[id] } else { &value.ty });
        self.grids[id] = dimensions.map(|dimensions| Grid {
            dimensions: dimensions as usize,
            weight: builder.code.slot_with(&Value::int(FALSE)),
        });
        self.locals[id] = if is_changed {
            let value = self.as_stored_in(builder, id, value);
            let mut slot = builder.code.slot(self.inferred_type(id));
            builder.put_as_inferred(&mut slot, &value)?;
            Local::Changing(slot)
        } else {
            Local::Fixed(copies::snapshot(builder, value).with_ownership(Ownership::Shared))
        };
        Ok(())
    }

    pub fn unbind(&mut self, id: LocalId) {
        (self.locals[id], self.grids[id]) = (Local::Unbound, None);
    }

    /// Charges for the interpreter's copy of a variable, whose value has just been read.
    pub fn charge_copy(
        &mut self,
        builder: &mut Builder,
        id: LocalId,
        value: &Value,
    ) -> Lowered<()> {
        let Some(Grid { weight, .. }) =
            self.grids[id].as_mut().filter(|_| builder.code.is_reachable())
        else {
            return charges::charge_copy(builder, value);
        };
        let known = builder.code.get(weight).word(0);
        let is_unknown = builder.op(Op::Equal, &[known, FALSE]);
        builder.when(is_unknown, |builder| {
            let found = charges::weight_of(builder, value, false)?;
            builder.code.put(weight, &Value::int(found));
            Ok(())
        })?;
        let known = builder.code.get(weight).word(0);
        charges::charge_items(builder, known, &value.ty);
        Ok(())
    }

    /// For a change that is `depth` indexes into a variable. One to a grid's cell keeps its shape.
    pub fn forget_weight(&mut self, builder: &mut Builder, id: LocalId, depth: usize) {
        if let Some(grid) = self.grids[id].as_mut().filter(|grid| depth < grid.dimensions) {
            builder.code.put(&mut grid.weight, &Value::int(FALSE));
        }
    }

    /// `value` as a variable's own. A view that will be edited is copied now, not at each edit.
    pub fn as_stored_in(&self, builder: &mut Builder, id: LocalId, value: Value) -> Value {
        let value = copies::owned(builder, value);
        if self.usage.is_edited[id] { copies::thawed(builder, value) } else { value }
    }

    /// The fields with which `links` start, as far as a variable has slots for them.
    pub fn known_fields<'e>(
        &self,
        id: LocalId,
        links: impl Iterator<Item = &'e Link>,
    ) -> Vec<&'e Name> {
        let Local::Changing(slot) = &self.locals[id] else { return Vec::new() };
        let mut ty = slot.ty.clone();
        let fields = links.map_while(|link| {
            let Access::Field(name, _) = &link.access else { return None };
            ty = (ty.kind() == Some(Kind::Record)).then(|| ty.field(name))?;
            (!ty.may_be(Kind::Absent)).then_some(name)
        });
        fields.collect()
    }

    /// A variable, or the part of it at the end of some of its `known_fields`.
    pub fn read(&mut self, builder: &mut Builder, id: LocalId, fields: &[&Name]) -> Value {
        // Unlike the function's own variables, `this` lives on after it returns.
        let is_this = self.function.this == Some(id);
        let ownership = if is_this { Ownership::Unknown } else { Ownership::Borrowed };
        match &mut self.locals[id] {
            Local::Unbound => builder.fail(),
            Local::Fixed(value) => value.clone(),
            Local::Changing(slot) => {
                let slot = fields.iter().fold(slot, |slot, name| slot.field(name));
                builder.code.get(slot).with_ownership(ownership)
            }
            Local::ShortArray(_) => unreachable!("a short array is only indexed"),
        }
    }

    /// Replaces what `read` gave by `new`, which must be the variable's own.
    pub fn write(
        &mut self,
        builder: &mut Builder,
        id: LocalId,
        fields: &[&Name],
        old: &Value,
        new: &Value,
    ) -> Lowered<()> {
        match &mut self.locals[id] {
            Local::Changing(slot) => {
                let slot = fields.iter().fold(slot, |slot, name| slot.field(name));
                update(builder, slot, old, new)
            }
            Local::Unbound => Ok(()),
            _ => Err(builder.unsupported("this kind of assignment")),
        }
    }

    /// The items must be the array's own.
    pub fn bind_short_array(
        &mut self,
        builder: &mut Builder,
        id: LocalId,
        items: &[Value],
    ) -> Lowered<()> {
        let ty = self.types[id].item();
        charges::charge_items(builder, Operand::Const(2 * LONGEST_SHORT_ARRAY as i64), &ty);
        let mut slots = vec![builder.code.slot(ty); items.len()];
        for (slot, item) in slots.iter_mut().zip(items) {
            builder.put_as_inferred(slot, item)?;
        }
        self.locals[id] = Local::ShortArray(slots);
        Ok(())
    }

    fn slots(&mut self, id: LocalId) -> &mut [Slot] {
        let Local::ShortArray(slots) = &mut self.locals[id] else {
            unreachable!("a short array is bound before it is used")
        };
        slots
    }

    pub fn read_short_array(
        &mut self,
        builder: &mut Builder,
        id: LocalId,
        index: &Value,
    ) -> Lowered<PickedItem> {
        let slots = self.slots(id);
        let (index, length) = (builder.int(index), Operand::Const(slots.len() as i64));
        let place = storage::counted_back(builder, index, length);
        builder.check(Op::Below, &[place, length]);
        let is_in: Vec<_> = (0..slots.len() as i64)
            .map(|at| builder.op(Op::Equal, &[place, Operand::Const(at)]))
            .collect();
        let mut value = builder.code.get(&mut slots[0]);
        for (slot, &is_here) in slots.iter_mut().zip(&is_in).skip(1) {
            let here = builder.code.get(slot);
            value = builder.either(is_here, |_| Ok(here), |_| Ok(value))?;
        }
        Ok(PickedItem { value, is_in })
    }

    pub fn write_short_array(
        &mut self,
        builder: &mut Builder,
        id: LocalId,
        old: &PickedItem,
        new: &Value,
    ) -> Lowered<()> {
        for (slot, &is_here) in self.slots(id).iter_mut().zip(&old.is_in) {
            builder.when(is_here, |builder| update(builder, slot, &old.value, new))?;
        }
        Ok(())
    }
}

/// Replaces `old` by `new` in a slot whose type was inferred, and so must not grow.
fn update(builder: &mut Builder, slot: &mut Slot, old: &Value, new: &Value) -> Lowered<()> {
    let inferred = slot.ty.clone();
    builder.code.update(slot, Some(old), new);
    if slot.ty == inferred { Ok(()) } else { Err(builder.unforeseen_type()) }
}

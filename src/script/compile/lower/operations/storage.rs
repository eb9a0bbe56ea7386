//! Where an array is, in the heap or in a constant table, and how long it is.

use crate::compile::heap::VIEW;
use crate::compile::ir::{FALSE, LevelPart, Op, Operand};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::Value;
use crate::compile::types::Storage;

/// Lowers `view` or `stored`, according to where an array is.
pub fn by_storage(
    builder: &mut Builder,
    array: &Value,
    view: impl FnOnce(&mut Builder, Value) -> Lowered,
    stored: impl FnOnce(&mut Builder, Value) -> Lowered,
) -> Lowered {
    if array.ty.is_always_a_view() {
        return view(builder, array.clone());
    } else if !array.ty.may_be_in(Storage::View) {
        return stored(builder, array.clone());
    }
    let is_stored = builder.op(Op::Less, &[array.word(0), Operand::Const(VIEW)]);
    let [as_stored, as_view] =
        [array.ty.stored(), array.ty.viewed()].map(|ty| Value { ty, ..array.clone() });
    builder.either(
        is_stored,
        |builder| stored(builder, as_stored),
        |builder| view(builder, as_view),
    )
}

pub fn level_of(builder: &mut Builder, view: &Value) -> Operand {
    builder.op(Op::ShiftRight, &[view.word(0), Operand::Const(32)])
}

fn level_part(builder: &mut Builder, view: &Value, part: LevelPart) -> Operand {
    let level = level_of(builder, view);
    builder.op(Op::Level(part), &[level])
}

pub fn length_of(builder: &mut Builder, array: &Value) -> Operand {
    let length = by_storage(
        builder,
        array,
        |builder, view| Ok(Value::int(level_part(builder, &view, LevelPart::Length))),
        |builder, array| Ok(Value::int(builder.op(Op::Length, &[array.word(0)]))),
    );
    length.expect("measuring refuses nothing").word(0)
}

/// An index with a negative one counted back from `length`.
pub fn counted_back(builder: &mut Builder, index: Operand, length: Operand) -> Operand {
    let is_negative = builder.op(Op::Less, &[index, FALSE]);
    let from_end = builder.op(Op::Add, &[index, length]);
    builder.op(Op::Select, &[is_negative, from_end, index])
}

/// The place that `index` means, and whether the array has it.
pub fn find_place(builder: &mut Builder, array: &Value, index: &Value) -> (Operand, Operand) {
    let (index, length) = (builder.int(index), length_of(builder, array));
    let place = counted_back(builder, index, length);
    (place, builder.op(Op::Below, &[place, length]))
}

/// The place that `index` means, failing if the array lacks it.
pub fn checked_place(builder: &mut Builder, array: &Value, index: &Value) -> Operand {
    let (place, exists) = find_place(builder, array, index);
    builder.check_flag(exists);
    place
}

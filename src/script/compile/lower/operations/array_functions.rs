//! The built-in functions of arrays, other than those that take a closure.

use super::copies::{self, EVERYTHING};
use super::sum::Sum;
use super::{arrays, charges, items, storage};
use crate::api::{Change, Read};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand, Routine, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::changed::Changed;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::types::{Storage, Type};

fn call_routine(builder: &mut Builder, routine: Routine, operands: &[Operand]) -> Operand {
    builder.op(Op::Routine(routine), operands)
}

/// An item as routines take it.
fn array_of_one(builder: &mut Builder, item: &Value) -> Lowered<Operand> {
    Ok(arrays::new_array(builder, std::slice::from_ref(item), Ownership::Shared)?.word(0))
}

/// As `find_place`, for the functions that take an index before the start as the start.
fn find_nearest(builder: &mut Builder, array: &Value, index: &Value) -> (Operand, Operand) {
    let (place, _) = storage::find_place(builder, array, index);
    let place = Value::int(builder.op(Op::Max, &[place, FALSE]));
    storage::find_place(builder, array, &place)
}

/// `array += more`, which appends an array and pushes anything else.
pub fn extend(builder: &mut Builder, array: Value, more: Value) -> Lowered {
    let change = if more.kind() == Some(Kind::Array) { Change::Append } else { Change::Push };
    Ok(change_array(builder, change, array, &[more])?.new)
}

pub fn arrays_equal(builder: &mut Builder, a: &Value, b: &Value) -> Lowered<Operand> {
    prepare_to_compare(builder, &a.ty.or(&b.ty))?;
    charges::charge_pass(builder, a)?;
    Ok(call_routine(builder, Routine::Equal, &[a.word(0), b.word(0)]))
}

/// For items of this type, which a routine will compare with each other.
fn prepare_to_compare(builder: &mut Builder, ty: &Type) -> Lowered<()> {
    if ty.may_hold(&[Kind::Text]) {
        return Err(builder.unsupported("comparing built strings"));
    }
    items::check_places(builder, ty)
}

/// One more than the index of an item; 0 if the array lacks it.
fn find(builder: &mut Builder, array: &Value, item: &Value) -> Lowered<Operand> {
    prepare_to_compare(builder, &array.ty.item().or(&item.ty))?;
    charges::charge_pass(builder, array)?;
    let item = array_of_one(builder, item)?;
    Ok(call_routine(builder, Routine::Find, &[array.word(0), item]))
}

pub fn read_array(
    builder: &mut Builder,
    function: Read,
    array: &Value,
    arguments: &[Value],
) -> Lowered {
    let length = storage::length_of(builder, array);
    Ok(match function {
        Read::Len => Value::int(length),
        Read::IsEmpty => Value::bool(builder.op(Op::Equal, &[length, FALSE])),
        Read::Contains => {
            let after = find(builder, array, &arguments[0])?;
            Value::bool(builder.op(Op::Unequal, &[after, FALSE]))
        }
        Read::IndexOf => {
            let after = find(builder, array, &arguments[0])?;
            Value::int(builder.op(Op::Sub, &[after, TRUE]))
        }
        Read::Get => {
            let (place, exists) = find_nearest(builder, array, &arguments[0]);
            let item = builder.either(
                exists,
                |builder| items::read_item(builder, array, place),
                |_| Ok(Value::unit()),
            )?;
            charges::charge_copy(builder, &item).map(|()| item)?
        }
        Read::Extract => {
            charges::charge_copy(builder, array)?;
            builder.cases(&arguments[0], |builder, first| {
                let (start, most) = span(builder, &first, arguments.get(1));
                copies::extract(builder, array, start, most)
            })?
        }
        Read::Sum => {
            let mut sum = Sum::new(builder);
            arrays::for_items(builder, array, |builder, item, _| sum.add(builder, &item))?;
            sum.total(builder)?
        }
        Read::Keys | Read::Values => builder.fail(),
    })
}

/// The start and the length that the arguments of `extract` mean.
fn span(builder: &mut Builder, first: &Value, length: Option<&Value>) -> (Operand, Operand) {
    if first.kind() != Some(Kind::Range) || length.is_some() {
        return (builder.int(first), length.map_or(EVERYTHING, |length| builder.int(length)));
    }
    let start = builder.op(Op::Max, &[first.word(0), FALSE]);
    // As in Rhai, `3..=1` still has its first item.
    let least = builder.op(Op::CheckedAdd, &[start, first.word(2)]);
    let end = builder.op(Op::Max, &[first.word(1), least]);
    (start, builder.op(Op::Sub, &[end, start]))
}

/// `array` must be the caller's own.
pub fn change_array(
    builder: &mut Builder,
    function: Change,
    array: Value,
    arguments: &[Value],
) -> Lowered<Changed> {
    use Change::*;
    let array = copies::thawed(builder, array.with_ownership(Ownership::Fresh));
    let (start, mut item) = (array.word(0), array.ty.item());
    if matches!(function, Insert | Remove | Shift | Reverse | Sort | Dedup) {
        charges::charge_pass(builder, &array)?;
    }
    if let (Push | Pad | Insert | Set, Some(added)) = (function, arguments.last()) {
        item = item.or(&added.ty.copied());
        charges::charge_items(builder, TRUE, &added.ty);
    }
    let moved = match function {
        Pop => return remove(builder, array, &Value::int(Operand::Const(-1))),
        Shift => return remove(builder, array, &Value::int(FALSE)),
        Remove => return remove(builder, array, &arguments[0]),
        Push => push(builder, start, arguments[0].clone())?,
        Append => {
            let more = builder.expect(&arguments[0], Kind::Array);
            let more = if more.ty.may_be_in(Storage::Constant) {
                copies::owned(builder, more)
            } else {
                copies::snapshot(builder, more)
            };
            let count = storage::length_of(builder, &more);
            charges::charge_items(builder, count, &Type::NEVER);
            item = item.or(&more.ty.item().copied());
            call_routine(builder, Routine::Append, &[start, more.word(0)])
        }
        Pad => pad(builder, start, &arguments[0], &arguments[1])?,
        Insert => {
            let operands =
                [start, builder.int(&arguments[0]), array_of_one(builder, &arguments[1])?];
            call_routine(builder, Routine::Insert, &operands)
        }
        Set => {
            let (place, exists) = find_nearest(builder, &array, &arguments[0]);
            let new = copies::owned(builder, arguments[1].clone());
            builder.when(exists, |builder| {
                items::read_item(builder, &array, place)
                    .and_then(|old| items::store(builder, start, place, &old, &new))
            })?;
            start
        }
        Clear => shorten(builder, start, FALSE),
        Truncate => {
            let length = builder.int(&arguments[0]);
            shorten(builder, start, length)
        }
        Reverse => call_routine(builder, Routine::Reverse, &[start]),
        Sort if item.may_be(Kind::Name) || item.may_be(Kind::Text) => {
            return Err(builder.unsupported("sorting strings"));
        }
        Sort => {
            let length = storage::length_of(builder, &array);
            charges::charge_items(builder, length, &Type::NEVER);
            call_routine(builder, Routine::Sort, &[start])
        }
        Dedup => prepare_to_compare(builder, &item)
            .map(|()| call_routine(builder, Routine::Dedup, &[start]))?,
    };
    // These leave it where it is, so the variable need not be written.
    let moved = if matches!(function, Reverse | Sort | Dedup) { start } else { moved };
    Ok(Changed::new(Value::array(moved, item), Value::unit()))
}

fn push(builder: &mut Builder, array: Operand, item: Value) -> Lowered<Operand> {
    let item = copies::owned(builder, item);
    let words = items::as_item(builder, &item, false)?;
    Ok(builder.op(Op::Push, &[&[array], &words[..]].concat()))
}

fn pad(builder: &mut Builder, array: Operand, length: &Value, item: &Value) -> Lowered<Operand> {
    let length = builder.int(length);
    let weight =
        charges::weight_of(builder, &Value { ty: item.ty.copied(), ..item.clone() }, false)?;
    let (count, each) =
        (builder.op(Op::Max, &[length, FALSE]), builder.op(Op::Add, &[weight, TRUE]));
    let added = builder.op(Op::CheckedMul, &[count, each]);
    charges::charge_items(builder, added, &item.ty);
    let item = array_of_one(builder, item)?;
    Ok(call_routine(builder, Routine::Pad, &[array, length, item]))
}

fn shorten(builder: &mut Builder, array: Operand, most: Operand) -> Operand {
    let (length, most) = (builder.op(Op::Length, &[array]), builder.op(Op::Max, &[most, FALSE]));
    let length = builder.op(Op::Min, &[length, most]);
    builder.op(Op::Shorten, &[array, length]);
    array
}

/// Takes an item out; `()` if there is none at `index`.
fn remove(builder: &mut Builder, array: Value, index: &Value) -> Lowered<Changed> {
    let (place, exists) = storage::find_place(builder, &array, index);
    let take = |builder: &mut Builder| {
        let item = items::read_item(builder, &array, place)?;
        let is_last = index.word(0) == Operand::Const(-1);
        builder.op(
            if is_last { Op::Shorten } else { Op::Routine(Routine::Remove) },
            &[array.word(0), place],
        );
        Ok(item)
    };
    let item = builder.either(exists, take, |_| Ok(Value::unit()))?;
    Ok(Changed::new(array, item))
}

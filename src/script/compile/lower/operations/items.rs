//! Reads and writes the items of arrays.
//!
//! A record in an array is *boxed*, as an array of its fields. Type inference has given each field
//! the same place in every box.

use std::collections::HashSet;

use super::storage;
use crate::compile::heap::{Kind, VIEW};
use crate::compile::ir::{LevelPart, Op, Operand, Operands, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::Value;
use crate::compile::types::Type;
use crate::syntax::Name;

/// A longer key would take more of the interpreter's memory than is charged for a field.
const LONGEST_BOXED_KEY: usize = 64;

pub fn read_item(builder: &mut Builder, array: &Value, place: Operand) -> Lowered {
    let item = storage::by_storage(
        builder,
        array,
        |builder, view| viewed_item(builder, &view, place),
        |builder, array| stored_item(builder, array.word(0), place, &array.ty.item()),
    );
    Ok(item?.with_ownership(array.ownership))
}

fn viewed_item(builder: &mut Builder, view: &Value, place: Operand) -> Lowered {
    let (ty, level) = (view.ty.viewed().item(), storage::level_of(builder, view));
    let tag = Value::from_words(ty.clone(), builder.limbs, |_| {
        builder.op(Op::Level(LevelPart::Tag), &[level])
    });
    builder.cases(&tag, |builder, item| {
        let word = if item.kind() == Some(Kind::Array) {
            let span = builder.op(Op::Level(LevelPart::Span), &[level]);
            let parts = [
                builder.op(Op::Mul, &[place, span]),
                builder.op(Op::Add, &[view.word(0), Operand::Const(VIEW)]),
            ];
            builder.op(Op::Add, &parts)
        } else {
            let origin = builder.op(Op::ShiftLeft, &[level, Operand::Const(32)]);
            let first = builder.op(Op::Sub, &[view.word(0), origin]);
            let place = builder.op(Op::Add, &[first, place]);
            builder.op(Op::Entry, &[level, place])
        };
        Ok(Value { words: [word].into_iter().collect(), ..item })
    })
}

fn stored_item(builder: &mut Builder, array: Operand, place: Operand, ty: &Type) -> Lowered {
    let limbs = builder.limbs;
    let mut word = |index| builder.op(Op::Item(index as u8), &[array, place]);
    let item = Value::from_words(ty.clone(), limbs, &mut word);
    if !ty.may_be(Kind::Record) {
        return Ok(item);
    }
    let (record, is_record) = (word(1), builder.is(&item, Kind::Record));
    let unbox = |builder: &mut Builder| unbox_record(builder, record, ty);
    match ty.kind() {
        Some(_) => unbox(builder),
        None => builder.either(is_record, unbox, |_| Ok(item.without(Kind::Record, limbs))),
    }
}

/// The words of `value` as an array's item. It is `frozen` if nothing will change it.
pub fn as_item(builder: &mut Builder, value: &Value, frozen: bool) -> Lowered<Operands> {
    if Kind::RANGES.iter().any(|&range| value.ty.may_be(range)) {
        return Err(builder.unsupported("a range inside an array"));
    }
    let mut words: Operands =
        [value.tag].into_iter().chain((0..builder.limbs).map(|at| value.word(at))).collect();
    if value.ty.may_be(Kind::Record) {
        let (is_record, other) = (builder.is(value, Kind::Record), words[1]);
        let boxed = |builder: &mut Builder| box_record(builder, value, frozen).map(Value::int);
        words[1] = builder.either(is_record, boxed, |_| Ok(Value::int(other)))?.word(0);
    }
    Ok(words)
}

/// An array of these items' words. One that is frozen and constant exists before any call.
pub fn allocate(builder: &mut Builder, words: &[Operand], frozen: bool) -> Operand {
    match words.iter().map(|word| word.constant()).collect::<Option<_>>().filter(|_| frozen) {
        Some(constants) => Operand::Const(builder.pool.tables.add(constants)),
        None => builder.op(Op::NewArray { frozen }, words),
    }
}

/// Replaces `old`, which was read from there, by `new`, which must be the array's own.
pub fn store(
    builder: &mut Builder,
    array: Operand,
    place: Operand,
    old: &Value,
    new: &Value,
) -> Lowered<()> {
    if new.ty.is_never() || new.is_same(old) || store_fields(builder, array, place, old, new)? {
        return Ok(());
    }
    let words = as_item(builder, new, false)?;
    let count = 1 + new.ty.width(builder.limbs).max(new.ty.may_be(Kind::Record).into());
    for (index, &word) in (0..).zip(&words[..count]).skip((new.tag == old.tag).into()) {
        builder.op(Op::Store(index), &[array, place, word]);
    }
    Ok(())
}

/// The place in a box of each field of `ty`.
fn field_places(builder: &Builder, ty: &Type) -> Lowered<Vec<usize>> {
    if !builder.code.is_reachable() {
        return Ok((0..ty.fields().count()).collect());
    }
    let mut taken = HashSet::new();
    let place = |(name, _): (&Name, &Type)| match builder.types.field_places.get(name) {
        _ if name.len() > LONGEST_BOXED_KEY => {
            Err(builder.unsupported("a map in an array with a key this long"))
        }
        Some(&place) if taken.insert(place) => Ok(place),
        _ => Err(builder.unforeseen_type()),
    };
    ty.fields().map(place).collect()
}

/// Checks that the fields of every record inside a type have places of their own.
pub fn check_places(builder: &Builder, ty: &Type) -> Lowered<()> {
    field_places(builder, ty)?;
    ty.inside().try_for_each(|inner| check_places(builder, inner))
}

fn box_record(builder: &mut Builder, record: &Value, frozen: bool) -> Lowered<Operand> {
    let places = field_places(builder, &record.ty)?;
    let mut items = vec![
        as_item(builder, &Value::absent(), frozen)?;
        places.iter().max().map_or(0, |last| last + 1)
    ];
    for (place, field) in places.into_iter().zip(record.fields.values()) {
        items[place] = as_item(builder, field, frozen)?;
    }
    builder.code.size += items.len();
    Ok(allocate(builder, &items.concat(), frozen))
}

fn unbox_record(builder: &mut Builder, boxed: Operand, ty: &Type) -> Lowered {
    let places = field_places(builder, ty)?.into_iter().map(|place| Operand::Const(place as i64));
    let field = |((name, ty), place): ((&Name, &Type), _)| {
        // A box may end before a field that it lacks.
        let length = builder.op(Op::Length, &[boxed]);
        let is_inside =
            if ty.may_be(Kind::Absent) { builder.op(Op::Below, &[place, length]) } else { TRUE };
        let read = |builder: &mut Builder| stored_item(builder, boxed, place, ty);
        Ok((name.clone(), builder.either(is_inside, read, |_| Ok(Value::absent()))?))
    };
    ty.fields().zip(places).map(field).collect::<Lowered<_>>().map(Value::record)
}

/// Changes the box of `old`, an item of `array`, into `new`, if it surely has the room.
fn store_fields(
    builder: &mut Builder,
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
    let boxed = builder.op(Op::Item(1), &[array, place]);
    for ((name, _), place) in both.fields().zip(field_places(builder, &both)?) {
        store(builder, boxed, Operand::Const(place as i64), &old.field(name), &new.field(name))?;
    }
    Ok(true)
}

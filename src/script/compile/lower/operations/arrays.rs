//! Makes arrays, and loops over them.

use super::{charges, items, storage};
use crate::compile::heap::ARRAY_WEIGHT;
use crate::compile::ir::{FALSE, Operand, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::types::{Storage, Type};

/// `ownership` is `Shared` for an array that will only be read, and otherwise `Fresh`.
pub fn new_array(builder: &mut Builder, items: &[Value], ownership: Ownership) -> Lowered {
    let ty = items.iter().fold(Type::NEVER, |ty, item| ty.or(&item.ty));
    let frozen = ownership == Ownership::Shared;
    let words = items
        .iter()
        .map(|item| items::as_item(builder, item, frozen))
        .collect::<Lowered<Vec<_>>>()?;
    charges::charge_items(builder, Operand::Const(items.len() as i64 + ARRAY_WEIGHT), &ty);
    let array = Value::array(items::allocate(builder, &words.concat(), frozen), ty)
        .with_ownership(ownership);
    builder.lengths.extend(frozen.then_some((array.word(0), items.len())));
    Ok(array)
}

/// An array of values whose words are all constant.
pub fn constant_array(builder: &mut Builder, items: &[Value]) -> Lowered {
    let (mut words, mut ty) = (Vec::new(), Type::NEVER);
    for item in items {
        words.extend(items::as_item(builder, item, true)?);
        ty = ty.or(&item.ty);
    }
    let array = Value::array_in(Storage::Constant, items::allocate(builder, &words, true), ty);
    Ok(array.with_ownership(Ownership::Shared))
}

/// Loops over an array's items, with their places.
pub fn for_items<'a, F: Flow<'a>>(
    flow: &mut F,
    array: &Value,
    fill: impl FnOnce(&mut F, Value, Operand) -> Lowered<()>,
) -> Lowered<()> {
    let length = storage::length_of(flow.builder(), array);
    flow.count([FALSE, length, TRUE], |flow, place| {
        let item = items::read_item(flow.builder(), array, place)?;
        fill(flow, item.with_ownership(Ownership::Shared), place)
    })
}

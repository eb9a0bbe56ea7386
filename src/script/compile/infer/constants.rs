//! The types of literals and top-level constants.

use std::ops::{Range, RangeInclusive};

use rhai::Dynamic;

use super::fact::Fact;
use super::program::{Inference, Inferred};
use crate::Number;
use crate::compile::heap::Kind;
use crate::compile::types::{Fields, Type};
use crate::interpreter::Judge;
use crate::syntax::Name;
use crate::table::ConstantTable;

pub fn named(inference: &mut Inference, name: &Name) -> Inferred {
    if let Some(fact) = inference.constants.get(name) {
        return Ok(fact.clone());
    }
    let analysis = inference.analysis;
    let fact = literal(inference, &analysis.subject.constants[name.as_str()])?;
    inference.check_type(&fact.ty)?;
    inference.constants.insert(name.clone(), fact.clone());
    Ok(fact)
}

pub fn literal(inference: &mut Inference, value: &Dynamic) -> Inferred {
    Ok(if let Some(number) = Number::of(value) {
        match number {
            Number::Int(_) => Kind::Int.into(),
            Number::Float(_) => Kind::Float.into(),
        }
    } else if let Ok(flag) = value.as_bool() {
        Fact::bool(flag)
    } else if let Ok(text) = value.as_immutable_string_ref() {
        inference.string(text.clone())
    } else if let Some(table) = value.read_lock::<ConstantTable>() {
        table_type(inference, &table, 1)?.into()
    } else if let Ok(map) = value.as_map_ref() {
        let mut fields = Fields::new();
        for (name, field) in map.iter() {
            fields.insert(name.as_str().into(), literal(inference, field)?);
        }
        Fact::record(fields)
    } else if value.is::<Range<i64>>() || value.is::<RangeInclusive<i64>>() {
        Kind::Range.into()
    } else if value.is::<Judge>() {
        Kind::Judge.into()
    } else if value.is_unit() {
        Kind::Unit.into()
    } else {
        // Lowering refuses any other value.
        Fact::NEVER
    })
}

fn table_type(
    inference: &mut Inference,
    table: &ConstantTable,
    shortest_view: usize,
) -> Inferred<Type> {
    if let Some(view) = Type::view_of(table, shortest_view) {
        return Ok(view);
    }
    // Rows may be shared, so a short constant can have a great many.
    let address = table.mixed_address();
    if let Some(known) = address.and_then(|address| inference.mixed_tables.get(&address)) {
        return Ok(known.clone());
    }
    inference.spend(table.len() / 16)?;
    let (mut items, shortest_row) = (Type::NEVER, inference.analysis.shortest_viewed_row);
    for item in table.clone() {
        items = items.or(&match item.read_lock::<ConstantTable>() {
            Some(row) => table_type(inference, &row, shortest_row)?,
            None => literal(inference, &item)?.ty,
        });
        inference.check_type(&items)?;
    }
    let array = inference.array_of(items)?;
    inference.mixed_tables.extend(address.map(|address| (address, array.clone())));
    Ok(array)
}

//! Literals and top-level constants.

use std::ops::{Range, RangeInclusive};

use rhai::Dynamic;

use super::{arrays, strings};
use crate::Number;
use crate::compile::heap::{Kind, Numbers};
use crate::compile::ir::Operand;
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::types::{Storage, Type};
use crate::interpreter::Judge;
use crate::syntax::Name;
use crate::table::ConstantTable;

pub fn named_constant(builder: &mut Builder, name: &Name) -> Lowered {
    if let Some(value) = builder.pool.constants.get(name) {
        return Ok(value.clone());
    }
    let constants = builder.analysis.subject.constants;
    let value = literal_value(builder, &constants[name.as_str()])?;
    builder.pool.constants.insert(name.clone(), value.clone());
    Ok(value)
}

pub fn literal_value(builder: &mut Builder, value: &Dynamic) -> Lowered {
    let range =
        |from, to, through| Value::new(Kind::Range, &[from, to, through].map(Operand::Const));
    let inclusive = value.read_lock::<RangeInclusive<i64>>().filter(|r| *r.end() < i64::MAX);
    Ok(if let Some(number) = Number::of(value) {
        match number {
            Number::Int(number) => Value::int(Operand::Const(number)),
            Number::Float(number) => Value::float(Operand::float(number)),
        }
    } else if let Ok(flag) = value.as_bool() {
        Value::bool(Operand::Const(flag.into()))
    } else if let Ok(text) = value.as_immutable_string_ref() {
        strings::string_literal(builder, &text)
    } else if let Some(table) = value.read_lock::<ConstantTable>() {
        table_value(builder, &table, 1)?
    } else if let Ok(map) = value.as_map_ref() {
        let field = |(name, value): (&str, _)| Ok((name.into(), literal_value(builder, value)?));
        Value::record(
            map.iter()
                .map(|(name, value)| (name.as_str(), value))
                .map(field)
                .collect::<Lowered<_>>()?,
        )
    } else if let Some(exclusive) = value.read_lock::<Range<i64>>() {
        range(exclusive.start, exclusive.end, 0)
    } else if let Some(inclusive) = inclusive {
        range(*inclusive.start(), inclusive.end() + 1, 1)
    } else if value.is::<Judge>() {
        Value::new(Kind::Judge, &[])
    } else if value.is_unit() {
        Value::unit()
    } else {
        return Err(builder.unsupported(if value.is_char() {
            "a character"
        } else {
            "a constant of this type"
        }));
    })
}

/// A view, if the table has at least `shortest_view` numbers, all of one kind.
fn table_value(builder: &mut Builder, table: &ConstantTable, shortest_view: usize) -> Lowered {
    if let Some(ty) = Type::view_of(table, shortest_view) {
        let view = builder.pool.tables.view(Numbers::Script(table.clone()), table.shape());
        let view = Operand::Const(view.expect("the table is of numbers"));
        return Ok(
            Value::array_in(Storage::View, view, ty.item()).with_ownership(Ownership::Shared)
        );
    }
    // Rows may be shared, so a short constant can have a great many.
    let address = table.mixed_address();
    if let Some(known) = address.and_then(|address| builder.pool.mixed_tables.get(&address)) {
        return Ok(known.clone());
    }
    builder.budget.spend(table.len() / 16);
    builder.check_size()?;
    let shortest_row = builder.analysis.shortest_viewed_row;
    let item = |item: Dynamic| match item.read_lock::<ConstantTable>() {
        Some(row) => table_value(builder, &row, shortest_row),
        None => literal_value(builder, &item),
    };
    let items = table.clone().into_iter().map(item).collect::<Lowered<Vec<_>>>()?;
    let array = arrays::constant_array(builder, &items)?;
    builder.pool.mixed_tables.extend(address.map(|address| (address, array.clone())));
    Ok(array)
}

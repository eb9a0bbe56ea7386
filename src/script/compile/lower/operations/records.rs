//! Object maps as records: values whose fields are known when compiling, and live in registers.

use super::{array_functions, arrays, charges, copies, strings};
use crate::api::{Change, Read};
use crate::compile::heap::{FIELD_WEIGHT, Kind};
use crate::compile::ir::{FALSE, Op, Operand, Stmt};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::changed::Changed;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::types::{Fields, Type};
use crate::syntax::Name;

#[derive(Clone)]
pub enum Key {
    Known(Name),
    /// The word of a string literal, which is only known at run time.
    Word(Operand),
}

pub fn key_of(builder: &mut Builder, index: &Value) -> Lowered<Key> {
    if index.ty.may_be(Kind::Text) {
        return Err(builder.unsupported("a map's key that is built while the script runs"));
    }
    let word = builder.expect(index, Kind::Name).word(0);
    let known = word.constant().filter(|_| index.kind() == Some(Kind::Name));
    Ok(known.map_or(Key::Word(word), |word| Key::Known(builder.pool.string_for(word))))
}

fn is_key(builder: &mut Builder, word: Operand, name: &Name) -> Operand {
    let name = strings::string_literal(builder, name).word(0);
    builder.op(Op::Equal, &[word, name])
}

/// A field, which may be [`Kind::Absent`].
pub fn look_up_field(builder: &mut Builder, record: &Value, key: &Key) -> Lowered {
    match key {
        Key::Known(name) => Ok(record.field(name)),
        &Key::Word(word) => record.fields.keys().try_fold(Value::absent(), |other, name| {
            builder.check_size()?;
            let is_this = is_key(builder, word, name);
            builder.either(is_this, |_| Ok(record.field(name)), |_| Ok(other))
        }),
    }
}

/// A field as a script reads it: `()` if it is absent.
pub fn read_field(builder: &mut Builder, record: &Value, key: &Key) -> Lowered {
    let field = look_up_field(builder, record, key)?;
    let present = field.without(Kind::Absent, builder.limbs);
    let is_absent = builder.is(&field, Kind::Absent);
    builder.either(is_absent, |_| Ok(Value::unit()), |_| Ok(present))
}

/// `record` with another value for a field. Unless it `may_add` that field, it has it already.
pub fn with_field(
    builder: &mut Builder,
    record: &Value,
    key: &Key,
    value: Value,
    may_add: bool,
) -> Lowered {
    let mut fields = record.all_fields();
    match key {
        Key::Known(name) => _ = fields.insert(name.clone(), value),
        &Key::Word(word) => {
            if may_add {
                for name in &builder.types.new_keys {
                    fields.entry(name.clone()).or_insert_with(Value::absent);
                }
            }
            let mut is_found = Operand::Const((!may_add).into());
            for (name, field) in &mut fields {
                builder.check_size()?;
                let is_this = is_key(builder, word, name);
                *field = builder.either(is_this, |_| Ok(value.clone()), |_| Ok(field.clone()))?;
                is_found = builder.op(Op::Or, &[is_found, is_this]);
            }
            builder.code.write(Stmt::Require(is_found));
        }
    }
    if may_add {
        charges::charge_items(builder, Operand::Const(FIELD_WEIGHT), &Type::NEVER);
    }
    Ok(Value::record(fields))
}

fn has(builder: &mut Builder, field: &Value) -> Operand {
    let is_absent = builder.is(field, Kind::Absent);
    builder.not(is_absent)
}

pub fn read_record(
    builder: &mut Builder,
    function: Read,
    record: &Value,
    arguments: &[Value],
) -> Lowered {
    Ok(match function {
        Read::Len | Read::IsEmpty => {
            let present: Vec<_> = record.fields.values().map(|field| has(builder, field)).collect();
            let count =
                present.into_iter().fold(FALSE, |sum, one| builder.op(Op::Add, &[sum, one]));
            if function == Read::Len {
                Value::int(count)
            } else {
                Value::bool(builder.op(Op::Equal, &[count, FALSE]))
            }
        }
        Read::Contains => {
            let field = key_of(builder, &arguments[0])
                .and_then(|key| look_up_field(builder, record, &key))?;
            Value::bool(has(builder, &field))
        }
        Read::Get => {
            let field =
                key_of(builder, &arguments[0]).and_then(|key| read_field(builder, record, &key))?;
            charges::charge_copy(builder, &field).map(|()| field)?
        }
        Read::Keys => {
            list_fields(builder, record, |builder, name, _| strings::string_literal(builder, name))?
        }
        Read::Values => {
            charges::charge_copy(builder, record)?;
            list_fields(builder, record, |builder, _, field| copies::snapshot(builder, field))?
        }
        Read::IndexOf | Read::Extract | Read::Sum => builder.fail(),
    })
}

/// An array with an item for each field that is present.
fn list_fields(
    builder: &mut Builder,
    record: &Value,
    item: fn(&mut Builder, &Name, Value) -> Value,
) -> Lowered {
    let fields = record.all_fields().into_iter();
    if record.ty.fields().all(|field| !field.1.may_be(Kind::Absent)) {
        let items: Vec<_> = fields.map(|(name, field)| item(builder, &name, field)).collect();
        return arrays::new_array(builder, &items, Ownership::Shared);
    }
    let mut list = arrays::new_array(builder, &[], Ownership::Fresh)?;
    for (name, field) in fields {
        let (is_present, before) = (has(builder, &field), list.clone());
        let add = |builder: &mut Builder| {
            let added = item(builder, &name, field.without(Kind::Absent, builder.limbs));
            Ok(array_functions::change_array(builder, Change::Push, list, &[added])?.new)
        };
        list = builder.either(is_present, add, |_| Ok(before))?;
    }
    Ok(list)
}

/// `record` must be the caller's own.
pub fn change_record(
    builder: &mut Builder,
    function: Change,
    record: Value,
    arguments: &[Value],
) -> Lowered<Changed> {
    use Change::*;
    let record = record.with_ownership(Ownership::Fresh);
    let (new, result) = match function {
        Set => {
            let (key, value) =
                (key_of(builder, &arguments[0])?, copies::owned(builder, arguments[1].clone()));
            (with_field(builder, &record, &key, value, true)?, Value::unit())
        }
        Remove => {
            let key = key_of(builder, &arguments[0])?;
            (
                with_field(builder, &record, &key, Value::absent(), false)?,
                read_field(builder, &record, &key)?,
            )
        }
        Clear => (Value::record(Fields::new()), Value::unit()),
        Push | Pop | Pad | Append | Insert | Shift | Truncate | Reverse | Sort | Dedup => {
            (record, builder.fail())
        }
    };
    Ok(Changed::new(new, result))
}

/// `a + b`, in which a field of `b` replaces one of `a`.
pub fn merge(builder: &mut Builder, a: &Value, b: &Value) -> Lowered {
    let mut fields = a.all_fields();
    for (name, field) in b.all_fields() {
        let (is_absent, present) =
            (builder.is(&field, Kind::Absent), field.without(Kind::Absent, builder.limbs));
        fields.insert(
            name.clone(),
            builder.either(is_absent, |_| Ok(a.field(&name)), |_| Ok(present))?,
        );
    }
    Ok(Value::record(fields))
}

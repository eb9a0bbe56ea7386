//! The types of records' fields, as they are read and written. A key is `None` if it is only
//! known at run time.

use super::fact::{Fact, Known};
use super::program::{Inference, Inferred};
use crate::compile::heap::Kind;
use crate::compile::types::{Fields, Type};
use crate::syntax::Name;

/// A field's type, which includes [`Kind::Absent`] if the record may lack it.
pub fn look_up(record: &Type, key: Option<&Name>) -> Type {
    match key {
        Some(name) => record.field(name),
        None => record.fields().fold(Kind::Absent.into(), |union: Type, (_, ty)| union.or(ty)),
    }
}

/// A field as a script reads it, which is `()` if it is absent.
pub fn read(record: &Fact, key: Option<&Name>) -> Fact {
    let field = look_up(&record.ty, key);
    if field.may_be(Kind::Absent) {
        return field.without(Kind::Absent).or(&Kind::Unit.into()).into();
    }
    let known = match (&record.known, key) {
        (Known::Record(fields), Some(name)) => fields[name].clone(),
        _ => Known::Nothing,
    };
    Fact { ty: field, known }
}

/// `record` after a field is set to `value`, or removed if that is [`Kind::Absent`].
pub fn write(
    inference: &mut Inference,
    record: &Type,
    key: Option<&Name>,
    value: &Type,
    may_add: bool,
) -> Inferred<Type> {
    if value.is_never() {
        return Ok(Type::NEVER);
    } else if key.is_some_and(|name| record.field(name) == *value) {
        return Ok(record.clone());
    }
    let mut fields = record.all_fields();
    if let Some(name) = key {
        fields.insert(name.clone(), value.clone());
    } else {
        for name in if may_add { inference.possible_keys() } else { Vec::new() } {
            fields.entry(name).or_insert_with(|| Kind::Absent.into());
        }
        fields.values_mut().for_each(|field| *field = field.or(value));
    }
    inference.spend(fields.len() / 8)?;
    Ok(from_fields(fields))
}

/// `a + b`, in which a field of `b` replaces one of `a`.
pub fn merge(a: &Type, b: &Type) -> Type {
    let mut fields = a.all_fields();
    for (name, field) in b.fields() {
        let kept = if field.may_be(Kind::Absent) { a.field(name) } else { Type::NEVER };
        fields.insert(name.clone(), field.without(Kind::Absent).or(&kept));
    }
    from_fields(fields)
}

/// The record with these fields, less any that is surely absent.
pub fn from_fields(mut fields: Fields<Type>) -> Type {
    fields.retain(|_, field| field.kind() != Some(Kind::Absent));
    Type::record_of(fields)
}

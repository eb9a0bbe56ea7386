//! `object.name` and `object[index]`, for each kind of object.

use super::records::{self, Key};
use super::{board, builtins, items, layers, storage, strings};
use crate::api::{Builtin, Field};
use crate::compile::heap::Kind;
use crate::compile::ir::{Op, Operand, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::Value;
use crate::syntax::Name;

pub fn field(builder: &mut Builder, object: &Value, name: &Name) -> Lowered {
    builder.cases(object, |builder, case| {
        // A script that throws records reads their fields in `catch`. Only if what it caught is
        // one of Rhai's own errors does that need the interpreter.
        if case.kind() == Some(Kind::Error) && name != "message" && object.ty.may_be(Kind::Record) {
            return Ok(builder.give_up());
        }
        field_of_one_kind(builder, &case, name)
    })
}

pub fn index(builder: &mut Builder, object: &Value, index: &Value) -> Lowered {
    builder.cases(object, |builder, case| index_one_kind(builder, &case, index))
}

fn field_of_one_kind(builder: &mut Builder, object: &Value, name: &Name) -> Lowered {
    match (object.kind(), Builtin::getter(name), Field::named(name)) {
        (Some(Kind::Record), ..) => records::read_field(builder, object, &Key::Known(name.clone())),
        (Some(Kind::Error), ..) if name == "message" => {
            Ok(strings::built_string(builder, std::slice::from_ref(object)))
        }
        (Some(Kind::Error), ..) => {
            Err(builder.unsupported(&format!("the `{name}` of a caught error")))
        }
        (_, Some(getter), _) => {
            builtins::call_builtin(builder, getter, std::slice::from_ref(object))
        }
        (_, _, Some(field)) => board::api_field(builder, object, field),
        _ => Ok(builder.mismatch(&[object])),
    }
}

fn index_one_kind(builder: &mut Builder, object: &Value, index: &Value) -> Lowered {
    Ok(match object.kind() {
        Some(Kind::Array) => {
            let place = storage::checked_place(builder, object, index);
            items::read_item(builder, object, place)?
        }
        Some(Kind::Record) => records::key_of(builder, index)
            .and_then(|key| records::read_field(builder, object, &key))?,
        Some(Kind::Grid) => {
            Value::new(Kind::Row, &[board::checked_line(builder, index, builder.rows())])
        }
        Some(Kind::Row) => {
            let col = board::checked_line(builder, index, builder.columns());
            board::piece_at(builder, object.word(0), col)
        }
        Some(Kind::Layer) => layers::unit(builder, object, index),
        Some(Kind::Int) if !index.ty.may_be(Kind::Range) => {
            let index = builder.int(index);
            let bit = storage::counted_back(builder, index, Operand::Const(64));
            builder.check(Op::Below, &[bit, Operand::Const(64)]);
            let shifted = builder.op(Op::ShiftRight, &[object.word(0), bit]);
            Value::bool(builder.op(Op::And, &[shifted, TRUE]))
        }
        Some(Kind::Int) => return Err(builder.unsupported("a range of an integer's bits")),
        Some(Kind::Name | Kind::Text) => return Err(builder.unsupported("indexing a string")),
        _ => builder.mismatch(&[object]),
    })
}

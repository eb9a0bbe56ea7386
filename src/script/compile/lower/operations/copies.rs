//! Copies arrays, where a change could otherwise be seen in two places.

use super::{charges, storage};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand, Routine};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::types::Storage;

pub const EVERYTHING: Operand = Operand::Const(i64::MAX);

/// `value`, with its arrays copied unless nobody else can see them.
pub fn owned(builder: &mut Builder, value: Value) -> Value {
    if value.ownership == Ownership::Fresh {
        return value;
    }
    let copy = builder.cases(&value, |builder, value| match value.kind() {
        Some(Kind::Array) => storage::by_storage(builder, &value, |_, view| Ok(view), copy_array),
        Some(Kind::Record) => {
            let fields = value.all_fields().into_iter();
            Ok(Value::record(fields.map(|(name, field)| (name, owned(builder, field))).collect()))
        }
        _ => Ok(value),
    });
    copy.expect("copying refuses nothing").with_ownership(Ownership::Fresh)
}

/// `value`, with its arrays copied if a variable might change them.
pub fn snapshot(builder: &mut Builder, value: Value) -> Value {
    if value.ownership.may_change() { owned(builder, value) } else { value }
}

/// A value of our own, as something that can be changed in place: not a view.
pub fn thawed(builder: &mut Builder, value: Value) -> Value {
    if !value.ty.may_be_in(Storage::View) {
        return value;
    }
    let thawed = builder.cases(&value, |builder, value| match value.kind() {
        Some(Kind::Array) => {
            storage::by_storage(builder, &value, copy_array, |_, stored| Ok(stored))
        }
        _ => Ok(value),
    });
    thawed.expect("copying refuses nothing")
}

/// An array in the heap with the same items.
fn copy_array(builder: &mut Builder, array: Value) -> Lowered {
    extract(builder, &array, FALSE, EVERYTHING)
}

pub fn extract(builder: &mut Builder, array: &Value, start: Operand, most: Operand) -> Lowered {
    let part = builder.op(Op::Routine(Routine::Extract), &[array.word(0), start, most]);
    let part = Value::array(part, array.ty.item().copied());
    // The interpreter has not copied a constant yet, so nothing has been charged for that.
    if array.ty.may_be_in(Storage::View) || array.ty.may_be_in(Storage::Constant) {
        charges::charge_copy(builder, &part)?;
    }
    Ok(part)
}

//! The fuel for the copies that the interpreter makes, and compiled code does not.

use super::storage;
use crate::compile::heap::{ARRAY_WEIGHT, FIELD_WEIGHT, Kind, RECORD_WEIGHT};
use crate::compile::ir::{FALSE, Op, Operand, Routine, Stmt};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::Value;
use crate::compile::types::{Storage, Type};

/// What a value costs the interpreter to copy, or `to_read` in full, constant tables included.
pub fn weight_of(builder: &mut Builder, value: &Value, to_read: bool) -> Lowered<Operand> {
    if let Some(fixed) = fixed_weight(&value.ty, to_read) {
        return Ok(Operand::Const(fixed));
    }
    let weight = builder.cases(value, |builder, value| {
        let (total, item) = (fixed_weight(&value.ty, to_read), value.ty.item());
        if value.kind() == Some(Kind::Record) {
            let own = Operand::Const(RECORD_WEIGHT + FIELD_WEIGHT * value.fields.len() as i64);
            let fields = value.fields.values().try_fold(own, |sum, field| {
                weight_of(builder, field, to_read).map(|weight| builder.op(Op::Add, &[sum, weight]))
            });
            return fields.map(Value::int);
        }
        Ok(Value::int(match (total, fixed_weight(&item, to_read)) {
            (Some(fixed), _) => Operand::Const(fixed),
            (None, Some(each)) if to_read || !value.ty.may_be_in(Storage::View) => {
                let length = storage::length_of(builder, &value);
                let items = builder.op(Op::Mul, &[length, Operand::Const(1 + each)]);
                builder.op(Op::Add, &[items, Operand::Const(ARRAY_WEIGHT)])
            }
            _ => {
                let (routine, detail) = match grid_dimensions(&value.ty) {
                    Some(levels) => (Routine::WeighGrid, levels),
                    None => (Routine::Weigh, to_read.into()),
                };
                builder.op(Op::Routine(routine), &[value.word(0), Operand::Const(detail)])
            }
        }))
    });
    Ok(weight?.word(0))
}

/// Charges for the interpreter's holding `count` more items of type `item`.
pub fn charge_items(builder: &mut Builder, count: Operand, item: &Type) {
    use Kind::*;
    let is_boxed =
        item.may_hold(&[Board, Grid, Row, Piece, Set, Square, Step, Judge, Layer, Error]);
    let is_boxed = is_boxed && item.kind() != Some(Record);
    let each = Operand::Const(if is_boxed { fuel::BOXED_ITEM } else { fuel::ITEM });
    let cost = builder.op(Op::CheckedMul, &[count, each]);
    builder.code.write(Stmt::Spend(cost));
}

/// Charges for the copy that the interpreter makes when it reads `value`.
pub fn charge_copy(builder: &mut Builder, value: &Value) -> Lowered<()> {
    match weight_of(builder, value, false)? {
        FALSE => {}
        weight => charge_items(builder, weight, &value.ty),
    }
    Ok(())
}

/// Charges for a function's pass over an array.
pub fn charge_pass(builder: &mut Builder, array: &Value) -> Lowered<()> {
    let weight = weight_of(builder, array, true)?;
    let cost = builder.op(Op::Add, &[weight, weight]);
    builder.code.write(Stmt::Spend(cost));
    Ok(())
}

/// The dimensions of an array of arrays of plain values. A constant has none, since the simplifier
/// can work out its weight.
pub fn grid_dimensions(ty: &Type) -> Option<i64> {
    grid_levels(ty).filter(|&levels| levels >= 2 && !ty.may_be_in(Storage::Constant))
}

/// How many arrays deep the plain values of a type lie, if all lie equally deep and in the heap.
fn grid_levels(ty: &Type) -> Option<i64> {
    if ty.kind() == Some(Kind::Array) && !ty.may_be_in(Storage::View) {
        return Some(1 + grid_levels(&ty.item())?);
    }
    (!ty.may_be(Kind::Array) && !ty.may_be(Kind::Record)).then_some(0)
}

/// The most that a value can weigh, if no array's length comes into that.
fn fixed_weight(ty: &Type, to_read: bool) -> Option<i64> {
    (!if to_read { ty.may_be(Kind::Array) } else { ty.may_be_in(Storage::Heap) }).then_some(())?;
    let own = if ty.may_be(Kind::Record) || ty.may_be(Kind::Error) {
        RECORD_WEIGHT
    } else {
        ARRAY_WEIGHT * i64::from(ty.may_be(Kind::Array))
    };
    ty.fields()
        .try_fold(own, |sum, (_, field)| Some(sum + FIELD_WEIGHT + fixed_weight(field, to_read)?))
}

//! Copying arrays where a change could show, and the fuel for the copies that the interpreter makes.

use super::*;
use crate::compile::heap::{ARRAY_WEIGHT, FIELD_WEIGHT, RECORD_WEIGHT};

pub const EVERYTHING: Operand = Operand::Const(i64::MAX);

impl Body<'_, '_> {
    /// `value`, with its arrays copied unless nobody else can see them.
    pub(super) fn owned(&mut self, value: Value) -> Value {
        if value.ownership == Ownership::Fresh {
            return value;
        }
        let copy = self.cases(&value, |body, value| match value.kind() {
            Some(Kind::Array) => body.by_storage(&value, |_, view| Ok(view), Self::copy),
            Some(Kind::Record) => {
                let fields = value.all_fields().into_iter();
                Ok(Value::record(fields.map(|(name, field)| (name, body.owned(field))).collect()))
            }
            _ => Ok(value),
        });
        copy.expect("copying refuses nothing").with_ownership(Ownership::Fresh)
    }

    /// `value`, with its arrays copied if a variable might change them.
    pub(super) fn snapshot(&mut self, value: Value) -> Value {
        if value.ownership.may_change() { self.owned(value) } else { value }
    }

    /// A value of our own, as something that can be changed in place: not a view.
    pub(super) fn thawed(&mut self, value: Value) -> Value {
        if !value.ty.may_be_in(Storage::View) {
            return value;
        }
        let thawed = self.cases(&value, |body, value| match value.kind() {
            Some(Kind::Array) => body.by_storage(&value, Self::copy, |_, stored| Ok(stored)),
            _ => Ok(value),
        });
        thawed.expect("copying refuses nothing")
    }

    /// An array in the heap with the same items.
    pub(super) fn copy(&mut self, array: Value) -> Lowered {
        self.extract(&array, FALSE, EVERYTHING)
    }

    pub(super) fn extract(&mut self, array: &Value, start: Operand, most: Operand) -> Lowered {
        let part = self.op(Op::Routine(Routine::Extract), &[array.word(0), start, most]);
        let part = Value::array(part, array.ty.item().copied());
        // The interpreter has not copied a constant yet, so nothing has been charged for that.
        if array.ty.may_be_in(Storage::View) || array.ty.may_be_in(Storage::Constant) {
            self.charge_copy(&part)?;
        }
        Ok(part)
    }

    /// What a value costs the interpreter to copy, or `to_read` in full, constant tables included.
    pub(super) fn weight(&mut self, value: &Value, to_read: bool) -> Lowered<Operand> {
        if let Some(fixed) = fixed_weight(&value.ty, to_read) {
            return Ok(Operand::Const(fixed));
        }
        let weight = self.cases(value, |body, value| {
            let (total, item) = (fixed_weight(&value.ty, to_read), value.ty.item());
            if value.kind() == Some(Kind::Record) {
                let own = Operand::Const(RECORD_WEIGHT + FIELD_WEIGHT * value.fields.len() as i64);
                let fields = value.fields.values().try_fold(own, |sum, field| {
                    body.weight(field, to_read).map(|weight| body.op(Op::Add, &[sum, weight]))
                });
                return fields.map(Value::int);
            }
            Ok(Value::int(match (total, fixed_weight(&item, to_read)) {
                (Some(fixed), _) => Operand::Const(fixed),
                (None, Some(each)) if to_read || !value.ty.may_be_in(Storage::View) => {
                    let length = body.length(&value);
                    let items = body.op(Op::Mul, &[length, Operand::Const(1 + each)]);
                    body.op(Op::Add, &[items, Operand::Const(ARRAY_WEIGHT)])
                }
                _ => body.op(
                    Op::Routine(Routine::Weigh),
                    &[value.word(0), Operand::Const(to_read.into())],
                ),
            }))
        });
        Ok(weight?.word(0))
    }

    /// Charges for the interpreter's holding `count` more items of type `item`.
    pub(super) fn charge_items(&mut self, count: Operand, item: &Type) {
        use Kind::*;
        let is_boxed = item.may_hold(&[Board, Grid, Row, Piece, Set, Square, Step, Judge, Error]);
        let is_boxed = is_boxed && item.kind() != Some(Record);
        let each = Operand::Const(if is_boxed { fuel::BOXED_ITEM } else { fuel::ITEM });
        let cost = self.op(Op::CheckedMul, &[count, each]);
        self.code.write(Stmt::Spend(cost));
    }

    /// Charges for the copy that the interpreter makes when it reads `value`.
    pub(super) fn charge_copy(&mut self, value: &Value) -> Lowered<()> {
        match self.weight(value, false)? {
            FALSE => {}
            weight => self.charge_items(weight, &value.ty),
        }
        Ok(())
    }

    /// Charges for a function's pass over an array.
    pub(super) fn charge_pass(&mut self, array: &Value) -> Lowered<()> {
        let weight = self.weight(array, true)?;
        let cost = self.op(Op::Add, &[weight, weight]);
        self.code.write(Stmt::Spend(cost));
        Ok(())
    }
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

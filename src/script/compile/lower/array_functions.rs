//! The built-in functions of arrays, other than those that take a closure.

use api::{Change, Read};

use super::copies::EVERYTHING;
use super::*;

impl Body<'_, '_> {
    fn routine(&mut self, routine: Routine, operands: &[Operand]) -> Operand {
        self.op(Op::Routine(routine), operands)
    }

    /// An item as routines take it.
    fn holder(&mut self, item: &Value) -> Lowered<Operand> {
        Ok(self.new_array(std::slice::from_ref(item), Ownership::Shared)?.word(0))
    }

    /// As `find_place`, for the functions that take an index before the start as the start.
    fn find_nearest(&mut self, array: &Value, index: &Value) -> (Operand, Operand) {
        let (place, _) = self.find_place(array, index);
        let place = Value::int(self.op(Op::Max, &[place, FALSE]));
        self.find_place(array, &place)
    }

    /// `array += more`, which appends an array and pushes anything else.
    pub(super) fn extend(&mut self, array: Value, more: Value) -> Lowered {
        let change = if more.kind() == Some(Kind::Array) { Change::Append } else { Change::Push };
        Ok(self.change_array(change, array, &[more])?.new)
    }

    pub(super) fn arrays_equal(&mut self, a: &Value, b: &Value) -> Lowered<Operand> {
        self.prepare_to_compare(&a.ty.or(&b.ty))?;
        self.charge_pass(a)?;
        Ok(self.routine(Routine::Equal, &[a.word(0), b.word(0)]))
    }

    /// For items of this type, which a routine will compare with each other.
    fn prepare_to_compare(&mut self, ty: &Type) -> Lowered<()> {
        if ty.may_hold(&[Kind::Text]) {
            return Err(self.unsupported("comparing built strings"));
        }
        self.lay_out_all(ty)
    }

    /// One more than the index of an item; 0 if the array lacks it.
    fn find(&mut self, array: &Value, item: &Value) -> Lowered<Operand> {
        self.prepare_to_compare(&array.ty.item().or(&item.ty))?;
        self.charge_pass(array)?;
        let item = self.holder(item)?;
        Ok(self.routine(Routine::Find, &[array.word(0), item]))
    }

    pub(super) fn read_array(
        &mut self,
        function: Read,
        array: &Value,
        arguments: &[Value],
    ) -> Lowered {
        let length = self.length(array);
        Ok(match function {
            Read::Len => Value::int(length),
            Read::IsEmpty => Value::bool(self.op(Op::Equal, &[length, FALSE])),
            Read::Contains => {
                let after = self.find(array, &arguments[0])?;
                Value::bool(self.op(Op::Unequal, &[after, FALSE]))
            }
            Read::IndexOf => {
                let after = self.find(array, &arguments[0])?;
                Value::int(self.op(Op::Sub, &[after, TRUE]))
            }
            Read::Get => {
                let (place, exists) = self.find_nearest(array, &arguments[0]);
                let item =
                    self.either(exists, |body| body.item(array, place), |_| Ok(Value::unit()))?;
                self.charge_copy(&item).map(|()| item)?
            }
            Read::Extract => {
                self.charge_copy(array)?;
                self.cases(&arguments[0], |body, first| {
                    let (start, most) = body.span(&first, arguments.get(1));
                    body.extract(array, start, most)
                })?
            }
            Read::Sum => {
                self.sum(|body, add| body.for_items(array, |body, item, _| add(body, item)))?
            }
            Read::Keys | Read::Values => self.fail(),
        })
    }

    /// The start and the length that the arguments of `extract` mean.
    fn span(&mut self, first: &Value, length: Option<&Value>) -> (Operand, Operand) {
        if first.kind() != Some(Kind::Range) || length.is_some() {
            return (self.int(first), length.map_or(EVERYTHING, |length| self.int(length)));
        }
        let start = self.op(Op::Max, &[first.word(0), FALSE]);
        // As in Rhai, `3..=1` still has its first item.
        let least = self.op(Op::CheckedAdd, &[start, first.word(2)]);
        let end = self.op(Op::Max, &[first.word(1), least]);
        (start, self.op(Op::Sub, &[end, start]))
    }

    /// Adds up the items that `feed` gives to its second argument.
    pub(super) fn sum(
        &mut self,
        feed: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self, Value) -> Lowered<()>) -> Lowered<()>,
    ) -> Lowered {
        // The sum is an integer until the first float. Kept apart, each stays in a register.
        let starts = [Value::int(FALSE), Value::float(FALSE), Value::bool(FALSE)];
        let ([mut whole, mut float, mut is_float], mut has_floats) =
            (starts.map(|v| self.code.slot_with(&v)), false);
        feed(self, &mut |body, item| {
            let [n, x, floats] =
                [&mut whole, &mut float, &mut is_float].map(|slot| body.code.get(slot, body.limbs));
            has_floats = item.ty.may_be(Kind::Float);
            body.code.charge(fuel::NODE);
            let so_far = match (has_floats, item.ty.may_be(Kind::Int)) {
                (true, true) => body.either(floats.word(0), |_| Ok(x), |_| Ok(n))?,
                (true, false) => x,
                (false, _) => n,
            };
            let added = body.cases(&item, |body, item| match item.kind() {
                Some(Kind::Int | Kind::Float) => body.binary("+", &so_far, &item),
                _ => Ok(body.fail()),
            })?;
            body.cases(&added, |body, added| {
                let floats = added.kind() == Some(Kind::Float);
                body.code.put(if floats { &mut float } else { &mut whole }, &added);
                body.code.put(&mut is_float, &Value::bool(Operand::Const(floats.into())));
                Ok(Value::unit())
            })
            .map(drop)
        })?;
        let [whole, float, is_float] =
            [whole, float, is_float].map(|slot| self.code.take(slot, self.limbs));
        if has_floats {
            self.either(is_float.word(0), |_| Ok(float), |_| Ok(whole))
        } else {
            Ok(whole)
        }
    }

    /// `array` must be the caller's own.
    pub(super) fn change_array(
        &mut self,
        function: Change,
        array: Value,
        arguments: &[Value],
    ) -> Lowered<Changed> {
        use Change::*;
        let array = self.thawed(array.with_ownership(Ownership::Fresh));
        let (start, mut item) = (array.word(0), array.ty.item());
        if matches!(function, Insert | Remove | Shift | Reverse | Sort | Dedup) {
            self.charge_pass(&array)?;
        }
        if let (Push | Pad | Insert | Set, Some(added)) = (function, arguments.last()) {
            item = item.or(&added.ty.copied());
            self.charge_items(TRUE, &added.ty);
        }
        let moved = match function {
            Pop => return self.remove(array, &Value::int(Operand::Const(-1))),
            Shift => return self.remove(array, &Value::int(FALSE)),
            Remove => return self.remove(array, &arguments[0]),
            Push => self.push(start, arguments[0].clone())?,
            Append => {
                let more = self.expect(&arguments[0], Kind::Array);
                let more = if more.ty.may_be_in(Storage::Constant) {
                    self.owned(more)
                } else {
                    self.snapshot(more)
                };
                let count = self.length(&more);
                self.charge_items(count, &Type::NEVER);
                item = item.or(&more.ty.item().copied());
                self.routine(Routine::Append, &[start, more.word(0)])
            }
            Pad => self.pad(start, &arguments[0], &arguments[1])?,
            Insert => {
                let operands = [start, self.int(&arguments[0]), self.holder(&arguments[1])?];
                self.routine(Routine::Insert, &operands)
            }
            Set => {
                let (place, exists) = self.find_nearest(&array, &arguments[0]);
                let new = self.owned(arguments[1].clone());
                self.when(exists, |body| {
                    body.item(&array, place).and_then(|old| body.store(start, place, &old, &new))
                })?;
                start
            }
            Clear => self.shorten(start, FALSE),
            Truncate => {
                let length = self.int(&arguments[0]);
                self.shorten(start, length)
            }
            Reverse => self.routine(Routine::Reverse, &[start]),
            Sort if item.may_be(Kind::Name) || item.may_be(Kind::Text) => {
                return Err(self.unsupported("sorting strings"));
            }
            Sort => {
                let length = self.length(&array);
                self.charge_items(length, &Type::NEVER);
                self.routine(Routine::Sort, &[start])
            }
            Dedup => {
                self.prepare_to_compare(&item).map(|()| self.routine(Routine::Dedup, &[start]))?
            }
        };
        // These leave it where it is, so the variable need not be written.
        let moved = if matches!(function, Reverse | Sort | Dedup) { start } else { moved };
        Ok(Changed::new(Value::array(moved, item), Value::unit()))
    }

    pub(super) fn push(&mut self, array: Operand, item: Value) -> Lowered<Operand> {
        let item = self.owned(item);
        let words = self.as_item(&item, false)?;
        Ok(self.op(Op::Push, &[&[array], &words[..]].concat()))
    }

    fn pad(&mut self, array: Operand, length: &Value, item: &Value) -> Lowered<Operand> {
        let length = self.int(length);
        let weight = self.weight(&Value { ty: item.ty.copied(), ..item.clone() }, false)?;
        let (count, each) = (self.op(Op::Max, &[length, FALSE]), self.op(Op::Add, &[weight, TRUE]));
        let added = self.op(Op::CheckedMul, &[count, each]);
        self.charge_items(added, &item.ty);
        let item = self.holder(item)?;
        Ok(self.routine(Routine::Pad, &[array, length, item]))
    }

    fn shorten(&mut self, array: Operand, most: Operand) -> Operand {
        let (length, most) = (self.op(Op::Length, &[array]), self.op(Op::Max, &[most, FALSE]));
        let length = self.op(Op::Min, &[length, most]);
        self.op(Op::Shorten, &[array, length]);
        array
    }

    /// Takes an item out; `()` if there is none at `index`.
    fn remove(&mut self, array: Value, index: &Value) -> Lowered<Changed> {
        let (place, exists) = self.find_place(&array, index);
        let take = |body: &mut Self| {
            let item = body.item(&array, place)?;
            let is_last = index.word(0) == Operand::Const(-1);
            body.op(
                if is_last { Op::Shorten } else { Op::Routine(Routine::Remove) },
                &[array.word(0), place],
            );
            Ok(item)
        };
        let item = self.either(exists, take, |_| Ok(Value::unit()))?;
        Ok(Changed::new(array, item))
    }
}

//! Arrays: making them, copying them where a change could show, and their functions.

use super::chains::Changed;
use super::*;
use crate::script::compile::heap::ARRAY_WEIGHT;
use crate::script::syntax::Expr;

const EVERYTHING: Operand = Operand::Const(i64::MAX);
/// A longer literal is copied from a table, rather than built item by item.
const LONGEST_BUILT: usize = 16;

impl Body<'_, '_> {
    fn routine(&mut self, routine: Routine, operands: &[Operand]) -> Operand {
        self.op(Op::Routine(routine), operands)
    }

    /// `value`, with its array copied unless nobody else can see it.
    pub(super) fn owned(&mut self, value: Value) -> Value {
        if value.ownership == Ownership::Fresh {
            return value;
        }
        let copy = self.cases(&value, |body, mut value| {
            if value.kind() == Some(Kind::Array) {
                value.words[0] =
                    body.routine(Routine::Extract, &[value.word(0), FALSE, EVERYTHING]);
            }
            Ok(value.with_ownership(Ownership::Fresh))
        });
        copy.expect("copying refuses nothing")
    }

    /// `value`, with its array copied if a variable might change it.
    pub(super) fn snapshot(&mut self, value: Value) -> Value {
        if value.ownership.may_change() { self.owned(value) } else { value }
    }

    fn weight(&mut self, value: &Value) -> Lowered<Operand> {
        let weight = self.cases(value, |body, value| {
            Ok(Value::int(match value.ty.depth() {
                0 => FALSE,
                1 => {
                    let length = body.op(Op::Length, &[value.word(0)]);
                    body.op(Op::Add, &[length, Operand::Const(ARRAY_WEIGHT)])
                }
                _ => body.routine(Routine::Weigh, &[value.word(0)]),
            }))
        });
        Ok(weight?.word(0))
    }

    /// Charges for the interpreter's holding `count` more items of type `item`.
    pub(super) fn charge_items(&mut self, count: Operand, item: &Type) {
        use Kind::*;
        let is_boxed = item.may_hold(&[Board, Grid, Row, Piece, Set, Square, Step, Judge]);
        let each = Operand::Const(if is_boxed { fuel::BOXED_ITEM } else { fuel::ITEM });
        let cost = self.op(Op::CheckedMul, &[count, each]);
        self.code.write(Stmt::Spend(cost));
    }

    /// Charges for the copy that the interpreter makes when it reads `value`.
    pub(super) fn charge_copy(&mut self, value: &Value) -> Lowered<()> {
        if value.ty.may_be(Kind::Array) {
            let weight = self.weight(value)?;
            self.charge_items(weight, &value.ty);
        }
        Ok(())
    }

    /// Charges for a function's pass over an array.
    fn charge_pass(&mut self, array: &Value) -> Lowered<()> {
        let weight = self.weight(array)?;
        let cost = self.op(Op::Add, &[weight, weight]);
        self.code.write(Stmt::Spend(cost));
        Ok(())
    }

    /// The words of `value` as an array's item.
    pub(super) fn as_item(&self, value: &Value) -> Lowered<Operands> {
        if value.ty.may_hold(&Kind::RANGES) {
            return Err(self.unsupported("a range inside an array"));
        }
        Ok([value.tag].into_iter().chain((0..self.limbs).map(|index| value.word(index))).collect())
    }

    fn new_array(&mut self, items: &[Value], ownership: Ownership) -> Lowered {
        let ty = items.iter().fold(Type::NEVER, |ty, item| ty.or(&item.ty));
        let words = items.iter().map(|item| self.as_item(item)).collect::<Lowered<Vec<_>>>()?;
        self.charge_items(Operand::Const(items.len() as i64 + ARRAY_WEIGHT), &ty);
        let array =
            self.op(Op::NewArray { frozen: ownership == Ownership::Shared }, &words.concat());
        let array = Value::array(array, ty, ownership);
        self.check_depth(&array.ty).map(|()| array)
    }

    /// `ownership` is `Shared` for an array that will only be read, and otherwise `Fresh`.
    pub(super) fn array_literal(&mut self, items: &[Expr], ownership: Ownership) -> Lowered {
        if ownership == Ownership::Fresh && items.len() > LONGEST_BUILT {
            return self.array_literal(items, Ownership::Shared);
        }
        let each = |item| match ownership {
            Ownership::Fresh => self.expr(item).map(|value| self.owned(value)),
            _ => self.read_only(item).map(|value| self.snapshot(value)),
        };
        let items = items.iter().map(each).collect::<Lowered<Vec<_>>>()?;
        self.new_array(&items, ownership)
    }

    /// An item as routines take it.
    fn holder(&mut self, item: &Value) -> Lowered<Operand> {
        Ok(self.new_array(std::slice::from_ref(item), Ownership::Shared)?.word(0))
    }

    /// An index with a negative one counted back from `length`.
    pub(super) fn counted_back(&mut self, index: Operand, length: Operand) -> Operand {
        let is_negative = self.op(Op::Less, &[index, FALSE]);
        let from_end = self.op(Op::Add, &[index, length]);
        self.op(Op::Select, &[is_negative, from_end, index])
    }

    /// The place that `index` means, and whether the array has it.
    fn find_place(&mut self, array: &Value, index: &Value) -> (Operand, Operand) {
        let (index, length) = (self.int(index), self.op(Op::Length, &[array.word(0)]));
        let place = self.counted_back(index, length);
        (place, self.op(Op::Below, &[place, length]))
    }

    /// As `find_place`, for the functions that take an index before the start as the start.
    fn find_nearest(&mut self, array: &Value, index: &Value) -> (Operand, Operand) {
        let (place, _) = self.find_place(array, index);
        let place = Value::int(self.op(Op::Max, &[place, FALSE]));
        self.find_place(array, &place)
    }

    /// The place that `index` means, giving up if the array lacks it.
    pub(super) fn place(&mut self, array: &Value, index: &Value) -> Operand {
        let (place, exists) = self.find_place(array, index);
        self.code.write(Stmt::Require(exists));
        place
    }

    pub(super) fn item(&mut self, array: &Value, place: Operand) -> Value {
        let limbs = self.limbs;
        let word = |index| self.op(Op::Item(index as u8), &[array.word(0), place]);
        Value::assemble(array.ty.item(), limbs, word).with_ownership(array.ownership)
    }

    /// `item` must be the array's own.
    pub(super) fn store(&mut self, array: &Value, place: Operand, item: &Value) -> Lowered<()> {
        let words = self.as_item(item)?;
        self.op(Op::Store, &[&[array.word(0), place], &words[..]].concat());
        Ok(())
    }

    /// `array += more`, which appends an array and pushes anything else.
    pub(super) fn extend(&mut self, array: &Value, more: Value) -> Lowered {
        let name = if more.kind() == Some(Kind::Array) { "append" } else { "push" };
        Ok(self.change(name, array.clone(), &[more])?.0)
    }

    pub(super) fn arrays_equal(&mut self, a: &Value, b: &Value) -> Lowered<Operand> {
        self.check_comparable(&[a, b])?;
        self.charge_pass(a)?;
        Ok(self.routine(Routine::Equal, &[a.word(0), b.word(0)]))
    }

    fn check_comparable(&self, values: &[&Value]) -> Lowered<()> {
        if values.iter().any(|value| value.ty.may_hold(&[Kind::Text])) {
            return Err(self.unsupported("comparing built strings"));
        }
        Ok(())
    }

    /// The functions that leave an array as it is.
    pub(super) fn read_array(&mut self, name: &str, array: &Value, arguments: &[Value]) -> Lowered {
        let length = self.op(Op::Length, &[array.word(0)]);
        Ok(match (name, arguments) {
            ("len", []) => Value::int(length),
            ("is_empty", []) => Value::bool(self.op(Op::Equal, &[length, FALSE])),
            ("contains" | "index_of", [item]) => {
                self.check_comparable(&[array, item])?;
                self.charge_pass(array)?;
                let item = self.holder(item)?;
                let after = self.routine(Routine::Find, &[array.word(0), item]);
                match name {
                    "contains" => Value::bool(self.op(Op::Unequal, &[after, FALSE])),
                    _ => Value::int(self.op(Op::Sub, &[after, TRUE])),
                }
            }
            ("get", [index]) => {
                let (place, exists) = self.find_nearest(array, index);
                let item =
                    self.either(exists, |body| Ok(body.item(array, place)), |_| Ok(Value::unit()))?;
                self.charge_copy(&item).map(|()| item)?
            }
            ("extract", [start, most @ ..]) => {
                let (start, most) =
                    (self.int(start), most.first().map_or(EVERYTHING, |m| self.int(m)));
                self.charge_copy(array)?;
                let part = self.routine(Routine::Extract, &[array.word(0), start, most]);
                Value::array(part, array.ty.item(), Ownership::Fresh)
            }
            _ => self.give_up(),
        })
    }

    /// The functions that change an array, which must be the caller's own.
    pub(super) fn change(
        &mut self,
        name: &str,
        array: Value,
        arguments: &[Value],
    ) -> Lowered<Changed> {
        let array = self.expect(&array, Kind::Array).with_ownership(Ownership::Fresh);
        let (start, mut item) = (array.word(0), array.ty.item());
        if !matches!(name, "push" | "pop" | "append" | "pad" | "set" | "clear" | "truncate") {
            self.charge_pass(&array)?;
        }
        if let ("push" | "pad" | "insert" | "set", Some(added)) = (name, arguments.last()) {
            item = item.or(&added.ty);
            self.charge_items(TRUE, &added.ty);
        }
        let moved = match (name, arguments) {
            ("pop", []) => return self.remove(array, &Value::int(Operand::Const(-1))),
            ("shift", []) => return self.remove(array, &Value::int(FALSE)),
            ("remove", [index]) => return self.remove(array, index),
            ("push", [added]) => {
                let added = self.owned(added.clone());
                let words = self.as_item(&added)?;
                self.op(Op::Push, &[&[start], &words[..]].concat())
            }
            ("append", [more]) => {
                let more = self.expect(more, Kind::Array);
                let more = self.snapshot(more);
                item = item.or(&more.ty.item());
                self.routine(Routine::Append, &[start, more.word(0)])
            }
            ("pad", [length, added]) => self.pad(start, length, added)?,
            ("insert", [index, added]) => {
                let operands = [start, self.int(index), self.holder(added)?];
                self.routine(Routine::Insert, &operands)
            }
            ("set", [index, added]) => {
                let ((place, exists), added) =
                    (self.find_nearest(&array, index), self.owned(added.clone()));
                self.when(exists, |body| body.store(&array, place, &added)).map(|()| start)?
            }
            ("clear", []) => self.shorten(start, FALSE),
            ("truncate", [length]) => {
                let length = self.int(length);
                self.shorten(start, length)
            }
            ("reverse", []) => self.routine(Routine::Reverse, &[start]),
            ("sort", []) if item.may_hold(&[Kind::Name, Kind::Text]) => {
                return Err(self.unsupported("sorting strings"));
            }
            ("sort", []) => self.routine(Routine::Sort, &[start]),
            ("dedup", []) => {
                self.check_comparable(&[&array]).map(|()| self.routine(Routine::Dedup, &[start]))?
            }
            _ => self.give_up().word(0),
        };
        Ok((Value::array(moved, item, Ownership::Fresh), Value::unit()))
    }

    fn pad(&mut self, array: Operand, length: &Value, item: &Value) -> Lowered<Operand> {
        let (length, weight) = (self.int(length), self.weight(item)?);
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
            let item = body.item(&array, place);
            let is_last = index.word(0) == Operand::Const(-1);
            body.op(
                if is_last { Op::Shorten } else { Op::Routine(Routine::Remove) },
                &[array.word(0), place],
            );
            Ok(item)
        };
        let item = self.either(exists, take, |_| Ok(Value::unit()))?;
        Ok((array, item))
    }
}

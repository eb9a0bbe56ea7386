//! Arrays: making them, and reading and writing their items.

use super::*;
use crate::compile::heap::{ARRAY_WEIGHT, VIEW};

/// A longer literal is copied from a table, rather than built item by item.
const LONGEST_BUILT: usize = 16;

impl Body<'_, '_> {
    /// Lowers `view` or `stored`, according to where an array is.
    pub(super) fn by_storage(
        &mut self,
        array: &Value,
        view: impl FnOnce(&mut Self, Value) -> Lowered,
        stored: impl FnOnce(&mut Self, Value) -> Lowered,
    ) -> Lowered {
        if array.ty.is_always_a_view() {
            return view(self, array.clone());
        } else if !array.ty.may_be_in(Storage::View) {
            return stored(self, array.clone());
        }
        let is_stored = self.op(Op::Less, &[array.word(0), Operand::Const(VIEW)]);
        let [as_stored, as_view] =
            [array.ty.stored(), array.ty.viewed()].map(|ty| Value { ty, ..array.clone() });
        self.either(is_stored, |body| stored(body, as_stored), |body| view(body, as_view))
    }

    fn level(&mut self, view: &Value) -> Operand {
        self.op(Op::ShiftRight, &[view.word(0), Operand::Const(32)])
    }

    fn level_part(&mut self, view: &Value, part: LevelPart) -> Operand {
        let level = self.level(view);
        self.op(Op::Level(part), &[level])
    }

    pub(super) fn length(&mut self, array: &Value) -> Operand {
        let length = self.by_storage(
            array,
            |body, view| Ok(Value::int(body.level_part(&view, LevelPart::Length))),
            |body, array| Ok(Value::int(body.op(Op::Length, &[array.word(0)]))),
        );
        length.expect("measuring refuses nothing").word(0)
    }

    /// An index with a negative one counted back from `length`.
    pub(super) fn counted_back(&mut self, index: Operand, length: Operand) -> Operand {
        let is_negative = self.op(Op::Less, &[index, FALSE]);
        let from_end = self.op(Op::Add, &[index, length]);
        self.op(Op::Select, &[is_negative, from_end, index])
    }

    /// The place that `index` means, and whether the array has it.
    pub(super) fn find_place(&mut self, array: &Value, index: &Value) -> (Operand, Operand) {
        let (index, length) = (self.int(index), self.length(array));
        let place = self.counted_back(index, length);
        (place, self.op(Op::Below, &[place, length]))
    }

    /// The place that `index` means, failing if the array lacks it.
    pub(super) fn place(&mut self, array: &Value, index: &Value) -> Operand {
        let (place, exists) = self.find_place(array, index);
        self.check_flag(exists);
        place
    }

    pub(super) fn item(&mut self, array: &Value, place: Operand) -> Lowered {
        let item = self.by_storage(
            array,
            |body, view| body.viewed_item(&view, place),
            |body, array| body.stored_item(array.word(0), place, &array.ty.item()),
        );
        Ok(item?.with_ownership(array.ownership))
    }

    fn viewed_item(&mut self, view: &Value, place: Operand) -> Lowered {
        let (ty, level) = (view.ty.viewed().item(), self.level(view));
        let tag = Value::from_words(ty.clone(), self.limbs, |_| {
            self.op(Op::Level(LevelPart::Tag), &[level])
        });
        self.cases(&tag, |body, item| {
            let word = if item.kind() == Some(Kind::Array) {
                let span = body.op(Op::Level(LevelPart::Span), &[level]);
                let parts = [
                    body.op(Op::Mul, &[place, span]),
                    body.op(Op::Add, &[view.word(0), Operand::Const(VIEW)]),
                ];
                body.op(Op::Add, &parts)
            } else {
                let origin = body.op(Op::ShiftLeft, &[level, Operand::Const(32)]);
                let first = body.op(Op::Sub, &[view.word(0), origin]);
                let place = body.op(Op::Add, &[first, place]);
                body.op(Op::Entry, &[level, place])
            };
            Ok(Value { words: [word].into_iter().collect(), ..item })
        })
    }

    pub(super) fn stored_item(&mut self, array: Operand, place: Operand, ty: &Type) -> Lowered {
        let limbs = self.limbs;
        let mut word = |index| self.op(Op::Item(index as u8), &[array, place]);
        let item = Value::from_words(ty.clone(), limbs, &mut word);
        if !ty.may_be(Kind::Record) {
            return Ok(item);
        }
        let (record, is_record) = (word(1), self.is(&item, Kind::Record));
        let unbox = |body: &mut Self| body.unboxed(record, ty);
        match ty.kind() {
            Some(_) => unbox(self),
            None => self.either(is_record, unbox, |_| Ok(item.without(Kind::Record, limbs))),
        }
    }

    /// The words of `value` as an array's item. It is `frozen` if nothing will change it.
    pub(super) fn as_item(&mut self, value: &Value, frozen: bool) -> Lowered<Operands> {
        if Kind::RANGES.iter().any(|&range| value.ty.may_be(range)) {
            return Err(self.unsupported("a range inside an array"));
        }
        let mut words: Operands =
            [value.tag].into_iter().chain((0..self.limbs).map(|at| value.word(at))).collect();
        if value.ty.may_be(Kind::Record) {
            let (is_record, other) = (self.is(value, Kind::Record), words[1]);
            let boxed = |body: &mut Self| body.boxed(value, frozen).map(Value::int);
            words[1] = self.either(is_record, boxed, |_| Ok(Value::int(other)))?.word(0);
        }
        Ok(words)
    }

    /// An array of these items' words. One that is frozen and constant exists before any call.
    pub(super) fn allocate(&mut self, words: &[Operand], frozen: bool) -> Operand {
        match words.iter().map(|word| word.constant()).collect::<Option<_>>().filter(|_| frozen) {
            Some(constants) => Operand::Const(self.lowering.tables.add(constants)),
            None => self.op(Op::NewArray { frozen }, words),
        }
    }

    /// Replaces `old`, which was read from there, by `new`, which must be the array's own.
    pub(super) fn store(
        &mut self,
        array: Operand,
        place: Operand,
        old: &Value,
        new: &Value,
    ) -> Lowered<()> {
        if new.ty.is_never() || new.is_same(old) || self.store_fields(array, place, old, new)? {
            return Ok(());
        }
        let words = self.as_item(new, false)?;
        let count = 1 + new.ty.width(self.limbs).max(new.ty.may_be(Kind::Record).into());
        for (index, &word) in (0..).zip(&words[..count]).skip((new.tag == old.tag).into()) {
            self.op(Op::Store(index), &[array, place, word]);
        }
        Ok(())
    }

    /// `ownership` is `Shared` for an array that will only be read, and otherwise `Fresh`.
    pub(super) fn new_array(&mut self, items: &[Value], ownership: Ownership) -> Lowered {
        let (ty, frozen) = (
            items.iter().fold(Type::NEVER, |ty, item| ty.or(&item.ty)),
            ownership == Ownership::Shared,
        );
        let words =
            items.iter().map(|item| self.as_item(item, frozen)).collect::<Lowered<Vec<_>>>()?;
        self.charge_items(Operand::Const(items.len() as i64 + ARRAY_WEIGHT), &ty);
        let array =
            Value::array(self.allocate(&words.concat(), frozen), ty).with_ownership(ownership);
        self.lengths.extend(frozen.then_some((array.word(0), items.len())));
        self.check_type(&array.ty).map(|()| array)
    }

    pub(super) fn array_literal(&mut self, items: &[Expr], ownership: Ownership) -> Lowered {
        let ownership = if items.len() > LONGEST_BUILT { Ownership::Shared } else { ownership };
        let items =
            items.iter().map(|item| self.member(item, ownership)).collect::<Lowered<Vec<_>>>()?;
        self.new_array(&items, ownership)
    }

    /// An item or a field of a literal that has this ownership.
    pub(super) fn member(&mut self, expr: &Expr, ownership: Ownership) -> Lowered {
        match ownership {
            Ownership::Fresh => self.expr(expr).map(|value| self.owned(value)),
            _ => self.read_only(expr).map(|value| self.snapshot(value)),
        }
    }

    /// Loops over an array's items, with their places.
    pub(super) fn for_items(
        &mut self,
        array: &Value,
        fill: impl FnOnce(&mut Self, Value, Operand) -> Lowered<()>,
    ) -> Lowered<()> {
        let length = self.length(array);
        self.count([FALSE, length, TRUE], |body, place| {
            let item = body.item(array, place)?.with_ownership(Ownership::Shared);
            fill(body, item, place)
        })
    }
}

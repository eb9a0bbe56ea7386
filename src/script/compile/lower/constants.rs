//! Literals, top-level constants, and strings, of which only literals are told apart.

use std::ops::{Range, RangeInclusive};

use rhai::Dynamic;

use super::*;
use crate::script::Number;
use crate::script::interpreter::Judge;

/// At least the bytes that the log shows of a small value, and of an array, a set or a board.
const SHORT_LENGTH: i64 = 64;
const LONG_LENGTH: i64 = 5 * limits::SCRIPT_LOG_CHARACTERS as i64;

impl Body<'_, '_> {
    pub(super) fn constant(&mut self, name: &str) -> Lowered {
        if !self.lowering.constants.contains_key(name) {
            let value = self.literal(&self.lowering.subject.constants[name])?;
            self.lowering.constants.insert(name.to_owned(), value);
        }
        let value = self.lowering.constants[name].clone();
        // The interpreter copies a whole table to read one item, and drops the copy at once.
        if let (Some(Kind::Array), Operand::Const(table)) = (value.kind(), value.word(0)) {
            let weight = self.lowering.tables.heap().weigh(table as usize);
            self.lowering.size += weight as usize / 1024;
            self.code.charge(weight as u64 / 4);
        }
        Ok(value)
    }

    pub(super) fn literal(&mut self, value: &Dynamic) -> Lowered {
        let range = |from, to| Value::new(Kind::Range, &[from, to, 1].map(Operand::Const));
        let inclusive = value.read_lock::<RangeInclusive<i64>>().filter(|r| *r.end() < i64::MAX);
        Ok(if let Some(number) = Number::of(value) {
            match number {
                Number::Int(number) => Value::int(Operand::Const(number)),
                Number::Float(number) => Value::float(Operand::float(number)),
            }
        } else if let Ok(flag) = value.as_bool() {
            Value::bool(Operand::Const(flag.into()))
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.name(&text)
        } else if let Some(table) = value.read_lock::<crate::script::table::Table>() {
            self.literal(&table.clone().into_iter().collect::<Vec<_>>().into())?
        } else if let Ok(items) = value.as_array_ref() {
            let items = items.iter().map(|item| self.literal(item)).collect::<Lowered<Vec<_>>>()?;
            self.table(&items)?
        } else if let Some(exclusive) = value.read_lock::<Range<i64>>() {
            range(exclusive.start, exclusive.end)
        } else if let Some(inclusive) = inclusive {
            range(*inclusive.start(), inclusive.end() + 1)
        } else if value.is::<Judge>() {
            Value::new(Kind::Judge, &[])
        } else if value.is_unit() {
            Value::unit()
        } else {
            let what = if value.is_map() { "an object map" } else { "a value of this type" };
            return Err(self.unsupported(if value.is_char() { "a character" } else { what }));
        })
    }

    /// An array of values whose words are all constant.
    pub(super) fn table(&mut self, items: &[Value]) -> Lowered {
        let (mut words, mut ty) = (Vec::new(), Type::NEVER);
        for item in items {
            words.extend(self.as_item(item)?.into_iter().filter_map(Operand::constant));
            ty = ty.or(&item.ty);
        }
        Ok(Value::array(Operand::Const(self.lowering.tables.add(words)), ty, Ownership::Shared))
    }

    pub(super) fn name(&mut self, text: &str) -> Value {
        let word = (text.len() as i64) << 32 | self.lowering.names.len() as i64;
        let word = *self.lowering.names.entry(text.to_owned()).or_insert(word);
        Value::new(Kind::Name, &[Operand::Const(word)])
    }

    /// The string that shows `parts` one after another. Only its length matters: the interpreter
    /// would stop a string that grows without end.
    pub(super) fn text(&mut self, parts: &[Value]) -> Value {
        let mut total = FALSE;
        for part in parts {
            let length = self.cases(part, |body, part| {
                Ok(Value::int(match part.kind() {
                    Some(Kind::Text) => part.word(0),
                    Some(Kind::Name) => {
                        body.op(Op::ShiftRight, &[part.word(0), Operand::Const(32)])
                    }
                    Some(Kind::Array | Kind::Set | Kind::Board | Kind::Grid) => {
                        Operand::Const(LONG_LENGTH)
                    }
                    _ => Operand::Const(SHORT_LENGTH),
                }))
            });
            total = self.op(Op::Add, &[total, length.expect("measuring refuses nothing").word(0)]);
        }
        let cost = self.op(Op::Add, &[total, total]);
        self.code.write(Stmt::Spend(cost));
        Value::new(Kind::Text, &[total])
    }
}

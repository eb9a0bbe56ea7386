//! Literals, top-level constants, and strings, of which only literals are told apart.

use std::ops::{Range, RangeInclusive};

use rhai::Dynamic;

use super::*;
use crate::Number;
use crate::compile::heap::Numbers;
use crate::interpreter::Judge;
use crate::table::{Cells, Table};

/// At least the bytes that the log shows of a small value, and of an array, a set or a board.
const SHORT_LENGTH: i64 = 64;
const LONG_LENGTH: i64 = 5 * limits::SCRIPT_LOG_CHARACTERS as i64;

/// A shorter row of a ragged or mixed table is put in the heap, where its bounds can be seen.
const SHORTEST_VIEWED_ROW: usize = 256;

/// The string literals, each with a word: its number and, above bit 32, its length.
#[derive(Default)]
pub struct Names {
    texts: Vec<Name>,
    words: HashMap<Name, i64>,
    /// Whether some code has relied on there being no others.
    are_listed: bool,
}

impl Names {
    pub fn text(&self, word: i64) -> Name {
        self.texts[word as u32 as usize].clone()
    }

    /// All of them, or none if there are more than `most`.
    pub fn all(&mut self, most: usize) -> Vec<Name> {
        self.are_listed = self.texts.len() <= most;
        if self.are_listed { self.texts.clone() } else { Vec::new() }
    }
}

impl Body<'_, '_> {
    pub(super) fn constant(&mut self, name: &Name) -> Lowered {
        if self.lowering.recomputed.contains(name) {
            let Tree { functions, constants } = self.lowering.tree;
            let place = constants.iter().take_while(|constant| constant.name != *name).count();
            return self.call_function(functions.len() + place, &[]);
        }
        let value = match self.lowering.constants.get(name) {
            Some(value) => value.clone(),
            None => {
                let value = self.literal(&self.lowering.subject.constants[name.as_str()])?;
                self.check_type(&value.ty)?;
                self.lowering.constants.insert(name.clone(), value.clone());
                value
            }
        };
        Ok(value)
    }

    pub(super) fn literal(&mut self, value: &Dynamic) -> Lowered {
        let range =
            |from, to, through| Value::new(Kind::Range, &[from, to, through].map(Operand::Const));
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
        } else if let Some(table) = value.read_lock::<Table>() {
            self.table(&table, 1)?
        } else if let Ok(map) = value.as_map_ref() {
            let field = |(name, value): (&str, _)| Ok((name.into(), self.literal(value)?));
            Value::record(
                map.iter()
                    .map(|(name, value)| (name.as_str(), value))
                    .map(field)
                    .collect::<Lowered<_>>()?,
            )
        } else if let Some(exclusive) = value.read_lock::<Range<i64>>() {
            range(exclusive.start, exclusive.end, 0)
        } else if let Some(inclusive) = inclusive {
            range(*inclusive.start(), inclusive.end() + 1, 1)
        } else if value.is::<Judge>() {
            Value::new(Kind::Judge, &[])
        } else if value.is_unit() {
            Value::unit()
        } else {
            return Err(self.unsupported(if value.is_char() {
                "a character"
            } else {
                "a constant of this type"
            }));
        })
    }

    /// A view, if the table is of at least `fewest` numbers of one kind.
    fn table(&mut self, table: &Table, fewest: usize) -> Lowered {
        let (shape, numbers) = (table.shape(), Numbers::Script(table.clone()));
        let is_long = shape.iter().product::<usize>() >= fewest;
        if let Some(view) = is_long.then(|| self.lowering.tables.view(numbers, shape)).flatten() {
            let number =
                if matches!(table.cells(), Cells::Ints(_)) { Kind::Int } else { Kind::Float };
            let item = shape[1..]
                .iter()
                .fold(number.into(), |item, _| Type::array_of(item, Storage::View));
            return Ok(Value::array_in(Storage::View, Operand::Const(view), item)
                .with_ownership(Ownership::Shared));
        }
        // Rows may be shared, so a short constant can have a great many.
        let address = match table.cells() {
            Cells::Mixed(items) if !items.is_empty() => Some(items.as_ptr()),
            _ => None,
        };
        if let Some(known) = address.and_then(|address| self.lowering.mixed.get(&address)) {
            return Ok(known.clone());
        }
        self.lowering.size += table.len() / 16;
        self.check_size()?;
        let item = |item: Dynamic| match item.read_lock::<Table>() {
            Some(row) => self.table(&row, SHORTEST_VIEWED_ROW),
            None => self.literal(&item),
        };
        let items = table.clone().into_iter().map(item).collect::<Lowered<Vec<_>>>()?;
        let array = self.constant_array(&items)?;
        self.lowering.mixed.extend(address.map(|address| (address, array.clone())));
        Ok(array)
    }

    /// An array of values whose words are all constant.
    pub(super) fn constant_array(&mut self, items: &[Value]) -> Lowered {
        let (mut words, mut ty) = (Vec::new(), Type::NEVER);
        for item in items {
            words.extend(self.as_item(item, true)?);
            ty = ty.or(&item.ty);
            self.check_type(&ty)?;
        }
        let array = Value::array_in(Storage::Constant, self.allocate(&words, true), ty);
        Ok(array.with_ownership(Ownership::Shared))
    }

    pub(super) fn name(&mut self, text: &str) -> Value {
        let Lowering { names, must_repeat, .. } = &mut *self.lowering;
        let word = *names.words.entry(text.into()).or_insert_with_key(|text| {
            *must_repeat |= names.are_listed;
            names.texts.push(text.clone());
            (text.len() as i64) << 32 | (names.texts.len() as i64 - 1)
        });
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
                    Some(
                        Kind::Array
                        | Kind::Record
                        | Kind::Error
                        | Kind::Set
                        | Kind::Board
                        | Kind::Grid,
                    ) => Operand::Const(LONG_LENGTH),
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

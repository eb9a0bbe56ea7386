//! Operations on the heap and on views. Every index has been checked by the IR before them. Tests
//! do not trust that, and check each again.

use cranelift_codegen::ir as clif;
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::MemFlagsData;
use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::types::I64;
use std::mem::offset_of;

use super::{Emitter, fixed_memory};
use crate::compile::heap::{HEADER, Level, column};
use crate::compile::ir::{FALSE, LevelPart, Op, Operand, Routine, TRUE};
use crate::compile::runtime::{self, Context};

/// Room for the pushes that an empty array is made for.
const FIRST_CAPACITY: usize = 16;
const LENGTH: usize = 0;
const CAPACITY: usize = 1;

impl Emitter<'_> {
    /// `ty` is how the result will be used.
    pub(super) fn on_array(&mut self, op: Op, operands: &[Operand], ty: clif::Type) -> Value {
        match (op, operands) {
            (Op::NewArray { .. }, _) => self.new_array(operands),
            (Op::Routine(routine), _) => {
                let given = |index| self.int(operands.get(index).copied().unwrap_or(FALSE));
                let arguments = [0, 1, 2].map(given);
                self.routine(routine, arguments)
            }
            (Op::Length, &[array]) => {
                let address = self.address(array);
                self.load(address, LENGTH)
            }
            (Op::Level(part), &[level]) => self.level_word(
                level,
                match part {
                    LevelPart::Length => offset_of!(Level, length),
                    LevelPart::Span => offset_of!(Level, span),
                    LevelPart::Tag => offset_of!(Level, tag),
                },
            ),
            (Op::Item(_) | Op::Entry, _) => {
                let address = self.accessed(op, operands);
                self.builder.ins().load(ty, MemFlagsData::trusted(), address, 0)
            }
            (Op::Store(_), &[_, _, word]) => {
                let address = self.accessed(op, operands);
                self.store(address, 0, word);
                address
            }
            (Op::Push, [array, words @ ..]) => self.push(*array, words),
            (Op::Shorten, &[array, length]) => {
                let address = self.address(array);
                self.store(address, LENGTH, length);
                address
            }
            _ => unreachable!("{op:?} is not an operation on arrays"),
        }
    }

    fn routine(&mut self, routine: Routine, [a, b, c]: [Value; 3]) -> Value {
        let arguments = [self.context, self.position, a, b, c];
        let result = self.call_native(runtime::code_of(routine) as *const (), &arguments, I64);
        if routine.may_give_up() {
            self.require_not_negative(result);
        }
        result
    }

    /// The address that an `Item`, a `Store` or an `Entry` reads or writes.
    pub(super) fn accessed(&mut self, op: Op, operands: &[Operand]) -> Value {
        let index = self.int(operands[1]);
        self.check_bounds(op, operands[0], index);
        let (Op::Item(word) | Op::Store(word)) = op else {
            let numbers = self.level_word(operands[0], offset_of!(Level, address));
            return self.words_on(numbers, index);
        };
        let address = self.address(operands[0]);
        let item = self.words_on(address, index);
        self.in_column(address, item, word.into())
    }

    pub(super) fn check_bounds(&mut self, op: Op, array: Operand, index: Value) {
        // Not in release tests, among which are benchmarks.
        if cfg!(any(all(test, debug_assertions), fuzzing)) {
            let check = if op == Op::Entry { Routine::CheckEntry } else { Routine::CheckBounds };
            let array = self.int(array);
            self.routine(check, [array, index, index]);
        }
    }

    /// The address of an item's word, from the array's, and from the array's plus the index.
    fn in_column(&mut self, array: Value, item: Value, word: usize) -> Value {
        let first = self.builder.ins().iadd_imm_s(item, 8 * HEADER as i64);
        if column(word) == 0 {
            return first;
        }
        let capacity = self.load(array, CAPACITY);
        let before = self.builder.ins().imul_imm_s(capacity, column(word) as i64);
        self.words_on(first, before)
    }

    fn level_word(&mut self, level: Operand, offset: usize) -> Value {
        let known = level.constant().and_then(|number| self.tables.level(number));
        if let Some(level) = known.filter(|_| offset == offset_of!(Level, address)) {
            return self.int(Operand::Const(level.address as i64));
        }
        let (size, number) = (size_of::<Level>() as i64, self.int(level));
        let level_zero = self.tables.levels.as_ptr().expose_provenance() as i64 - size;
        let bytes = self.builder.ins().imul_imm_s(number, size);
        let address = self.builder.ins().iadd_imm_s(bytes, level_zero + offset as i64);
        self.load(address, 0)
    }

    fn words_on(&mut self, address: Value, words: Value) -> Value {
        let bytes = self.builder.ins().ishl_imm_s(words, 3);
        self.builder.ins().iadd(address, bytes)
    }

    fn address(&mut self, array: Operand) -> Value {
        let array = self.int(array);
        self.in_heap(array)
    }

    fn in_heap(&mut self, offset: Value) -> Value {
        let base = self.field(offset_of!(Context, base), fixed_memory());
        self.words_on(base, offset)
    }

    fn load(&mut self, address: Value, word: usize) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, 8 * word as i32)
    }

    fn store(&mut self, address: Value, word: usize, value: Operand) {
        let value =
            self.typed(value, self.natural_type(value).filter(|&ty| ty == F64).unwrap_or(I64));
        self.builder.ins().store(MemFlagsData::trusted(), value, address, 8 * word as i32);
    }

    fn new_array(&mut self, words: &[Operand]) -> Value {
        let (stride, length) = (self.tables.stride, words.len() / self.tables.stride);
        let capacity = if length == 0 { FIRST_CAPACITY } else { length };
        let array = self.field(offset_of!(Context, used), MemFlagsData::trusted());
        let end = self.builder.ins().iadd_imm_s(array, (HEADER + capacity * stride) as i64);
        // Storing first lets the context see, after giving up, that the heap was too small.
        self.set_field(offset_of!(Context, used), end);
        let room = self.field(offset_of!(Context, room), fixed_memory());
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, room);
        self.require(fits);
        let address = self.in_heap(array);
        self.store(address, LENGTH, Operand::Const(length as i64));
        self.store(address, CAPACITY, Operand::Const(capacity as i64));
        for (place, &word) in words.iter().enumerate() {
            self.store(address, HEADER + column(place % stride) * capacity + place / stride, word);
        }
        array
    }

    fn push(&mut self, array: Operand, words: &[Operand]) -> Value {
        let (address, array) = (self.address(array), self.int(array));
        let (length, capacity) = (self.load(address, LENGTH), self.load(address, CAPACITY));
        let (grow, ready) = (self.builder.create_block(), self.builder.create_block());
        let roomy = self.builder.append_block_param(ready, I64);
        let is_full = self.builder.ins().icmp(IntCC::Equal, length, capacity);
        self.builder.ins().brif(is_full, grow, &[], ready, &[array.into()]);
        self.builder.set_cold_block(grow);
        self.enter(grow);
        let one = self.int(TRUE);
        let moved = self.routine(Routine::Reserve, [array, one, one]);
        self.builder.ins().jump(ready, &[moved.into()]);
        self.enter(ready);
        let (address, longer) = (self.in_heap(roomy), self.builder.ins().iadd_imm_s(length, 1));
        let item = self.words_on(address, length);
        let places: Vec<_> =
            (0..words.len()).map(|word| self.in_column(address, item, word)).collect();
        places.into_iter().zip(words).for_each(|(place, &word)| self.store(place, 0, word));
        self.builder.ins().store(MemFlagsData::trusted(), longer, address, 8 * LENGTH as i32);
        roomy
    }
}

//! Operations on the heap. Every index has been checked by the IR before them. Tests do not
//! trust that, and check each again.

use super::*;
use crate::script::compile::heap::HEADER;

/// Room for the pushes that an empty array is made for.
const FIRST_CAPACITY: usize = 16;
const LENGTH: usize = 0;
const CAPACITY: usize = 1;

impl Emitter<'_> {
    pub(super) fn on_array(&mut self, op: Op, operands: &[Operand]) -> Value {
        let values = |this: &mut Self, count| -> Vec<Value> {
            (0..count)
                .map(|index| this.int(operands.get(index).copied().unwrap_or(FALSE)))
                .collect()
        };
        match op {
            Op::NewArray { .. } => return self.new_array(operands),
            Op::Routine(routine) => {
                let arguments = values(self, 3);
                return self.routine(routine, &arguments);
            }
            _ => {}
        }
        let given = values(self, 2);
        if cfg!(test) && matches!(op, Op::Item(_) | Op::Store) {
            self.routine(Routine::CheckBounds, &[given[0], given[1], given[1]]);
        }
        let (array, address) = (given[0], self.address(given[0]));
        match op {
            Op::Length => return self.load(address, LENGTH),
            Op::Item(word) => {
                let item = self.item(address, given[1]);
                return self.load(item, HEADER + usize::from(word));
            }
            Op::Push => return self.push(array, &operands[1..]),
            Op::Shorten => self.store(address, LENGTH, given[1]),
            _ => {
                let item = self.item(address, given[1]);
                self.store_items(item, &operands[2..]);
            }
        }
        array
    }

    fn routine(&mut self, routine: Routine, arguments: &[Value]) -> Value {
        let arguments = [&[self.context, self.position], arguments].concat();
        let result = self.call_native(runtime::code_of(routine) as *const (), &arguments, I64);
        self.require_not_negative(result);
        result
    }

    fn address(&mut self, array: Value) -> Value {
        let base = self.field(offset_of!(Context, base), fixed_memory());
        let bytes = self.builder.ins().ishl_imm_s(array, 3);
        self.builder.ins().iadd(base, bytes)
    }

    /// An address such that the item's words follow it as the first item's follow an array's.
    fn item(&mut self, address: Value, index: Value) -> Value {
        let bytes = self.builder.ins().imul_imm_s(index, 8 * self.tables.stride as i64);
        self.builder.ins().iadd(address, bytes)
    }

    fn load(&mut self, address: Value, word: usize) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, 8 * word as i32)
    }

    fn store(&mut self, address: Value, word: usize, value: Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, address, 8 * word as i32);
    }

    fn store_items(&mut self, address: Value, words: &[Operand]) {
        for (index, &word) in words.iter().enumerate() {
            let value = self.int(word);
            self.store(address, HEADER + index, value);
        }
    }

    fn new_array(&mut self, words: &[Operand]) -> Value {
        let length = words.len() / self.tables.stride;
        let capacity = if length == 0 { FIRST_CAPACITY } else { length };
        let array = self.field(offset_of!(Context, used), MemFlagsData::trusted());
        let end =
            self.builder.ins().iadd_imm_s(array, (HEADER + capacity * self.tables.stride) as i64);
        // Storing first lets the context see, after giving up, that the heap was too small.
        self.set_field(offset_of!(Context, used), end);
        let room = self.field(offset_of!(Context, room), fixed_memory());
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, room);
        self.require(fits);
        let address = self.address(array);
        for (word, value) in [(LENGTH, length), (CAPACITY, capacity)] {
            let value = self.int(Operand::Const(value as i64));
            self.store(address, word, value);
        }
        self.store_items(address, words);
        array
    }

    fn push(&mut self, array: Value, words: &[Operand]) -> Value {
        let address = self.address(array);
        let (length, capacity) = (self.load(address, LENGTH), self.load(address, CAPACITY));
        let (grow, ready) = (self.builder.create_block(), self.builder.create_block());
        let roomy = self.builder.append_block_param(ready, I64);
        let is_full = self.builder.ins().icmp(IntCC::Equal, length, capacity);
        self.builder.ins().brif(is_full, grow, &[], ready, &[array.into()]);
        self.builder.set_cold_block(grow);
        self.enter(grow);
        let one = self.int(TRUE);
        let moved = self.routine(Routine::Reserve, &[array, one, one]);
        self.builder.ins().jump(ready, &[moved.into()]);
        self.enter(ready);
        let (address, longer) = (self.address(roomy), self.builder.ins().iadd_imm_s(length, 1));
        self.store(address, LENGTH, longer);
        let item = self.item(address, length);
        self.store_items(item, words);
        roomy
    }
}

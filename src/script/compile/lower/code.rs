//! Writes the statements of one function.

use super::value::{Ownership, Type, Value};
use crate::script::compile::ir::*;

pub struct Code {
    pub function: Function,
    /// The blocks being written, outermost first.
    open: Vec<Block>,
    labels: usize,
    /// The statements written so far.
    pub size: usize,
}

/// Variables that take a Rhai value of any type, and grow to fit it.
#[derive(Clone, Debug)]
pub struct Slot {
    pub ty: Type,
    pub ownership: Ownership,
    /// The tag's, then the words'.
    cells: Vec<Cell>,
    /// The open block that they belong to.
    level: usize,
}

impl Code {
    pub fn new() -> Self {
        Self { function: Function::default(), open: vec![Block::default()], labels: 0, size: 0 }
    }

    pub fn finish(mut self, results: Vec<Cell>) -> Function {
        let body = Block { cells: Vec::new(), ..self.close() };
        Function { results, body, ..self.function }
    }

    fn current(&mut self) -> &mut Block {
        self.open.last_mut().expect("the function's own block stays open")
    }

    pub fn open(&mut self) {
        self.open.push(Block::default());
    }

    pub fn close(&mut self) -> Block {
        self.open.pop().expect("every block is opened before it is closed")
    }

    pub fn write(&mut self, statement: Stmt) {
        self.size += 1;
        self.current().statements.push(statement);
    }

    pub fn charge(&mut self, fuel: u64) {
        self.current().fuel += fuel;
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn temp(&mut self) -> Temp {
        self.function.temps += 1;
        Temp(self.function.temps - 1)
    }

    pub fn parameter(&mut self, class: Class) -> Operand {
        self.function.parameters.push(class);
        Operand::Temp(self.temp())
    }

    pub fn op(&mut self, op: Op, operands: &[Operand]) -> Operand {
        let temp = self.temp();
        self.write(Stmt::Set(temp, op, operands.into()));
        Operand::Temp(temp)
    }

    pub fn slot(&self, ty: Type) -> Slot {
        Slot { ty, ownership: Ownership::Fresh, cells: Vec::new(), level: self.open.len() - 1 }
    }

    /// A slot's variable for the tag, at 0, or for a word.
    pub fn cell(&mut self, slot: &mut Slot, index: usize) -> Cell {
        while slot.cells.len() <= index {
            let cell = Cell(self.function.cells.len());
            self.function.cells.push(if slot.cells.is_empty() { Class::Tag } else { Class::Word });
            self.open[slot.level].cells.push(cell);
            slot.cells.push(cell);
        }
        if index == 1 {
            self.function.cells[slot.cells[1].0] = slot.ty.class();
        }
        slot.cells[index]
    }

    pub fn put(&mut self, slot: &mut Slot, value: &Value) {
        if value.ty.is_never() {
            return;
        }
        (slot.ty, slot.ownership) = (slot.ty.or(&value.ty), slot.ownership.or(value.ownership));
        for (index, &word) in [value.tag].iter().chain(&value.words).enumerate() {
            let cell = self.cell(slot, index);
            self.write(Stmt::Put(cell, word));
        }
    }

    /// Reads a slot for the last time.
    pub fn take(&mut self, mut slot: Slot, limbs: usize) -> Value {
        let value = self.get(&mut slot, limbs);
        slot.cells.into_iter().for_each(|cell| self.write(Stmt::Forget(cell)));
        value
    }

    pub fn get(&mut self, slot: &mut Slot, limbs: usize) -> Value {
        let (ty, ownership) = (slot.ty.clone(), slot.ownership);
        let word = |index| {
            let (temp, cell) = (self.temp(), self.cell(slot, index));
            self.write(Stmt::Get(temp, cell));
            Operand::Temp(temp)
        };
        Value::assemble(ty, limbs, word).with_ownership(ownership)
    }
}

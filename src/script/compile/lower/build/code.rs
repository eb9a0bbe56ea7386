//! Writes the statements of one function.

use std::rc::Rc;

use super::value::{Ownership, Value};
use crate::compile::heap::Kind;
use crate::compile::ir::{Block, Cell, Class, FALSE, Function, Label, Op, Operand, Stmt, Temp};
use crate::compile::types::{Fields, Type};
use crate::syntax::Name;

pub struct Code {
    pub function: Function,
    /// The blocks being written, outermost first.
    open: Vec<Block>,
    /// For each of those, statements that will go at its start.
    prologues: Vec<Vec<Stmt>>,
    labels: usize,
    limbs: usize,
    /// After a jump, how many blocks were open. Nothing reaches the rest of the innermost.
    ended_at: Option<usize>,
    /// The statements written so far.
    pub size: usize,
}

/// Variables that take a Rhai value of any type, and grow to fit it. A slot that is read in a loop
/// must start with its final type, which is what type inference is for.
#[derive(Clone, Debug)]
pub struct Slot {
    pub ty: Type,
    pub ownership: Ownership,
    /// The tag's, then the words'.
    cells: Vec<Cell>,
    fields: Fields<Slot>,
    /// The open block that they belong to.
    level: usize,
}

impl Slot {
    fn new(ty: Type, level: usize) -> Self {
        Self { ty, ownership: Ownership::Fresh, cells: Vec::new(), fields: Fields::new(), level }
    }

    pub fn field(&mut self, name: &Name) -> &mut Self {
        self.fields
            .entry(name.clone())
            .or_insert_with(|| Self::new(self.ty.field(name), self.level))
    }
}

impl Code {
    pub fn new(limbs: usize) -> Self {
        let (open, prologues) = (vec![Block::default()], vec![Vec::new()]);
        Self {
            function: Function::default(),
            open,
            prologues,
            labels: 0,
            limbs,
            ended_at: None,
            size: 0,
        }
    }

    /// Ends a function that gives these values.
    pub fn finish(mut self, values: &[Value]) -> Function {
        for (part, class) in values.iter().flat_map(Value::parts) {
            let cell = Cell(self.function.cells.len());
            self.function.cells.push(class);
            self.function.results.push(cell);
            self.write(Stmt::Put(cell, part));
        }
        Function { body: self.close(), ..self.function }
    }

    fn current(&mut self) -> &mut Block {
        self.open.last_mut().expect("the function's own block stays open")
    }

    pub fn open(&mut self) {
        self.open.push(Block::default());
        self.prologues.push(Vec::new());
    }

    pub fn close(&mut self) -> Block {
        self.ended_at.take_if(|depth| *depth == self.open.len());
        let mut block = self.open.pop().expect("every block is opened before it is closed");
        block.statements.splice(..0, self.prologues.pop().unwrap_or_default());
        block
    }

    /// Whether any path leads to the next statement. If none does, it is not written, and a value
    /// that is put in a slot does not widen its type.
    pub fn is_reachable(&self) -> bool {
        self.ended_at.is_none()
    }

    pub fn write(&mut self, statement: Stmt) {
        self.size += 1;
        if !self.is_reachable() {
            return;
        }
        if matches!(statement, Stmt::Leave(_) | Stmt::Require(FALSE)) {
            self.ended_at = Some(self.open.len());
        }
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
        Slot::new(ty, self.open.len() - 1)
    }

    /// A slot that starts with a value.
    pub fn slot_with(&mut self, value: &Value) -> Slot {
        let mut slot = self.slot(Type::NEVER);
        self.put(&mut slot, value);
        slot
    }

    /// A slot's variable for the tag, at 0, or for a word.
    fn cell(&mut self, slot: &mut Slot, index: usize) -> Cell {
        while slot.cells.len() <= index {
            let cell = Cell(self.function.cells.len());
            self.function.cells.push(Class::Word);
            self.open[slot.level].cells.push(cell);
            slot.cells.push(cell);
        }
        self.function.cells[slot.cells[index].0] = slot.ty.class(index);
        slot.cells[index]
    }

    pub fn put(&mut self, slot: &mut Slot, value: &Value) {
        self.update(slot, None, value);
    }

    /// Puts a value in a slot, less the parts that it shares with `old`, which the slot holds.
    pub fn update(&mut self, slot: &mut Slot, old: Option<&Value>, value: &Value) {
        if value.ty.is_never() || !self.is_reachable() {
            return;
        }
        if slot.ty.may_be(Kind::Record) {
            self.add_fields(slot, value);
        } else if value.ty.may_be(Kind::Record) {
            let empty = |name: &Name| (name.clone(), Slot::new(Type::NEVER, slot.level));
            slot.fields = value.fields.keys().map(empty).collect();
        }
        (slot.ty, slot.ownership) = (slot.ty.or(&value.ty), slot.ownership.or(value.ownership));
        let held: Vec<_> =
            old.iter().flat_map(|old| [&old.tag].into_iter().chain(&old.words)).collect();
        for (index, word) in [&value.tag].into_iter().chain(&value.words).enumerate() {
            let cell = self.cell(slot, index);
            if held.get(index) != Some(&word) {
                self.write(Stmt::Put(cell, *word));
            }
        }
        if value.ty.may_be(Kind::Record) {
            for (name, _) in slot.ty.clone().fields() {
                let old = old.and_then(|old| old.fields.get(name));
                self.update(slot.field(name), old, &value.field(name));
            }
        }
    }

    /// The records that were put in a slot before `value` lacked the fields that are new with it.
    fn add_fields(&mut self, slot: &mut Slot, value: &Value) {
        for name in value.fields.keys() {
            if slot.ty.field(name).kind() == Some(Kind::Absent) {
                let tag = self.cell(slot.field(name), 0);
                self.prologues[slot.level].push(Stmt::Put(tag, Value::absent().tag));
            }
        }
    }

    pub fn get(&mut self, slot: &mut Slot) -> Value {
        let (ty, ownership, limbs) = (slot.ty.clone(), slot.ownership, self.limbs);
        let fields = ty.fields().map(|(name, _)| (name.clone(), self.get(slot.field(name))));
        let fields = Rc::new(fields.collect());
        let word = |index| {
            let (temp, cell) = (self.temp(), self.cell(slot, index));
            self.write(Stmt::Get(temp, cell));
            Operand::Temp(temp)
        };
        Value { fields, ..Value::from_words(ty, limbs, word) }.with_ownership(ownership)
    }

    /// Reads a slot for the last time.
    pub fn take(&mut self, mut slot: Slot) -> Value {
        let value = self.get(&mut slot);
        self.forget(slot);
        value
    }

    fn forget(&mut self, slot: Slot) {
        slot.cells.into_iter().for_each(|cell| self.write(Stmt::Forget(cell)));
        slot.fields.into_values().for_each(|field| self.forget(field));
    }
}

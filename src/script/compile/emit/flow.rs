//! Statements and control flow.

use cranelift_codegen::ir as clif;
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::Variable;

use super::{Emitter, executable, type_of};
use crate::compile::ir::{Block, FALSE, FunctionId, Lanes, Op, Operand, Stmt, Temp, Turns};
use crate::compile::subject::Mode;

impl Emitter<'_> {
    /// Goes on in a block that everything that leads to it has been written for.
    pub(super) fn enter(&mut self, block: clif::Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
        self.has_left = false;
    }

    fn jump(&mut self, to: clif::Block) {
        if !std::mem::replace(&mut self.has_left, true) {
            self.builder.ins().jump(to, &[]);
        }
    }

    /// Goes to `elsewhere` if the condition is `truth`, and otherwise on.
    pub(super) fn leave_if(&mut self, condition: Value, truth: bool, elsewhere: clif::Block) {
        let next = self.builder.create_block();
        let (yes, no) = if truth { (elsewhere, next) } else { (next, elsewhere) };
        self.builder.ins().brif(condition, yes, &[], no, &[]);
        self.enter(next);
    }

    pub(super) fn require(&mut self, condition: Value) {
        self.leave_if(condition, false, self.give_up);
    }

    pub(super) fn require_not_negative(&mut self, value: Value) {
        let is_negative = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, value, 0);
        self.leave_if(is_negative, true, self.give_up);
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            if !self.has_left {
                self.statement(statement);
            }
        }
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Set(temp, op @ (Op::Item(_) | Op::Entry), operands) if self.floats[temp.0] => {
                self.temps[temp.0] = Some(self.on_array(*op, operands, F64))
            }
            Stmt::Set(temp, op, operands) => {
                self.temps[temp.0] = Some(self.operation(*op, operands))
            }
            Stmt::Get(temp, cell) => self.temps[temp.0] = Some(self.get(*cell)),
            Stmt::Put(cell, value) => {
                let value = self.typed(*value, type_of(self.function.cells[cell.0]));
                let variable = self.variable(*cell);
                self.builder.def_var(variable, value);
            }
            Stmt::Forget(_) => {}
            Stmt::Require(FALSE) => self.jump(self.give_up),
            Stmt::Require(condition) => {
                let condition = self.condition(*condition);
                self.require(condition);
            }
            Stmt::Spend(amount) => {
                let amount = self.int(*amount);
                self.spend(amount);
            }
            Stmt::If(condition, then, otherwise) => self.branch(*condition, then, otherwise),
            Stmt::Scope(label, body) => {
                let end = self.builder.create_block();
                self.labels.insert(label.0, end);
                self.statements(&body.statements);
                self.jump(end);
                self.enter(end);
            }
            Stmt::Leave(label) => self.jump(self.labels[&label.0]),
            Stmt::Loop(Turns::Forever, body) => {
                self.repeat(|this, again| {
                    this.statements(&body.statements);
                    this.jump(again);
                });
            }
            Stmt::Loop(turns @ Turns::Count { counter, from, to, step, .. }, body) => {
                let next = self.new_variable(*from);
                if self.mode != Mode::Gradients
                    && let Some(lanes) = Lanes::of(turns, body)
                {
                    self.vector_turns(&lanes, *counter, next, *to, body);
                }
                self.count(*counter, next, [*to, *step], body);
            }
            Stmt::Loop(Turns::Members { square, limbs }, body) => {
                self.members(*square, limbs, body)
            }
            Stmt::Call { function, arguments, results } => self.call(*function, arguments, results),
        }
    }

    pub(super) fn spend(&mut self, amount: Value) {
        let fuel = self.builder.use_var(self.fuel);
        let left = self.builder.ins().isub(fuel, amount);
        self.set_fuel(left);
    }

    fn set_fuel(&mut self, fuel: Value) {
        self.builder.def_var(self.fuel, fuel);
        self.require_not_negative(fuel);
    }

    fn branch(&mut self, condition: Operand, then: &Block, otherwise: &Block) {
        let (condition, end) = (self.condition(condition), self.builder.create_block());
        let sides = [then, otherwise].map(|side| match side.statements[..] {
            [] => (end, None),
            _ => (self.builder.create_block(), Some(side)),
        });
        self.builder.ins().brif(condition, sides[0].0, &[], sides[1].0, &[]);
        let mut goes_on = false;
        for (block, side) in sides {
            if let Some(side) = side {
                self.enter(block);
                self.statements(&side.statements);
                goes_on |= !self.has_left;
                self.jump(end);
            }
            goes_on |= side.is_none();
        }
        if goes_on {
            self.enter(end);
        }
    }

    /// Writes a loop's head, then `fill`, which is given the head to jump back to.
    pub(super) fn repeat(&mut self, fill: impl FnOnce(&mut Self, clif::Block)) {
        let head = self.builder.create_block();
        self.jump(head);
        self.builder.switch_to_block(head);
        self.has_left = false;
        fill(self, head);
        self.builder.seal_block(head);
    }

    /// Repeats `turn` while `goes_on`, which is tested before the loop and at its foot.
    fn repeat_while(&mut self, goes_on: impl Fn(&mut Self) -> Value, turn: impl FnOnce(&mut Self)) {
        let (end, starts) = (self.builder.create_block(), goes_on(self));
        self.leave_if(starts, false, end);
        self.repeat(|this, again| {
            turn(this);
            if !this.has_left {
                let condition = goes_on(this);
                this.builder.ins().brif(condition, again, &[], end, &[]);
            }
        });
        self.enter(end);
    }

    pub(super) fn new_variable(&mut self, first: Operand) -> Variable {
        let (variable, first) = (self.builder.declare_var(I64), self.int(first));
        self.builder.def_var(variable, first);
        variable
    }

    fn count(&mut self, counter: Temp, variable: Variable, [to, step]: [Operand; 2], body: &Block) {
        let goes_on = |this: &mut Self| {
            let (value, end) = (this.builder.use_var(variable), this.int(to));
            let rising = this.builder.ins().icmp(IntCC::SignedLessThan, value, end);
            let falling = this.builder.ins().icmp(IntCC::SignedGreaterThan, value, end);
            match step.constant() {
                Some(step) => {
                    if step > 0 {
                        rising
                    } else {
                        falling
                    }
                }
                None => {
                    let rises = this.operation(Op::Less, &[FALSE, step]);
                    this.builder.ins().select(rises, rising, falling)
                }
            }
        };
        self.repeat_while(goes_on, |this| {
            let value = this.builder.use_var(variable);
            this.temps[counter.0] = Some(value);
            this.statements(&body.statements);
            if !this.has_left {
                let next = this.operation(Op::Add, &[Operand::Temp(counter), step]);
                this.builder.def_var(variable, next);
            }
        });
    }

    /// An outer loop brings each limb in turn to the front, so that the body is written once.
    fn members(&mut self, square: Temp, limbs: &[Operand], body: &Block) {
        let variables: Vec<Variable> = limbs.iter().map(|&limb| self.new_variable(limb)).collect();
        let (front, first_bit) = (variables[0], self.new_variable(FALSE));
        let drain_front = |this: &mut Self| {
            this.repeat_while(
                |this| this.builder.use_var(front),
                |this| {
                    let (bits, first) =
                        (this.builder.use_var(front), this.builder.use_var(first_bit));
                    let (lowest, below) =
                        (this.builder.ins().ctz(bits), this.builder.ins().iadd_imm_s(bits, -1));
                    let rest = this.builder.ins().band(bits, below);
                    this.builder.def_var(front, rest);
                    this.temps[square.0] = Some(this.builder.ins().iadd(first, lowest));
                    this.statements(&body.statements);
                },
            );
        };
        if limbs.len() == 1 {
            return drain_front(self);
        }
        let has_limbs = |this: &mut Self| {
            let first = this.builder.use_var(first_bit);
            this.builder.ins().icmp_imm_s(IntCC::SignedLessThan, first, 64 * limbs.len() as i64)
        };
        self.repeat_while(has_limbs, |this| {
            drain_front(this);
            for pair in variables.windows(2) {
                let next = this.builder.use_var(pair[1]);
                this.builder.def_var(pair[0], next);
            }
            let first = this.builder.use_var(first_bit);
            let next = this.builder.ins().iadd_imm_s(first, 64);
            this.builder.def_var(first_bit, next);
        });
    }

    fn call(&mut self, function: FunctionId, arguments: &[Operand], results: &[Temp]) {
        let signature = &self.signatures[function];
        let callee = executable::import(self.builder.func, function, signature);
        let parameters = &signature.params[3..];
        let mut values = vec![self.context, self.position, self.builder.use_var(self.fuel)];
        values.extend(arguments.iter().zip(parameters).map(|(&a, p)| self.typed(a, p.value_type)));
        let call = self.builder.ins().call(callee, &values);
        let returned = self.builder.inst_results(call).to_vec();
        results
            .iter()
            .zip(&returned[1..])
            .for_each(|(temp, &value)| self.temps[temp.0] = Some(value));
        self.set_fuel(returned[0]);
    }
}

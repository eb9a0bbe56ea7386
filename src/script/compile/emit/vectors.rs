//! Runs most turns of a loop several at a time, where [`Lanes`] allows. The ordinary loop follows,
//! for the turns that are left and for any that would go wrong.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::MemFlagsData;
use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::F64X2;
use cranelift_frontend::Variable;
use std::collections::HashMap;

use super::Emitter;
use crate::compile::ir::{Block, FALSE, Lane, Lanes, Op, Operand, Stmt, TRUE, Temp};

/// Two vectors of two floats, which every 64-bit processor has.
const TURNS_AT_ONCE: i64 = 4;

impl Emitter<'_> {
    /// Moves `next`, which holds the value of `counter` for the next turn, past the turns that run.
    pub(super) fn vector_turns(
        &mut self,
        lanes: &Lanes,
        counter: Temp,
        next: Variable,
        to: Operand,
        body: &Block,
    ) {
        let (done, first, to) =
            (self.builder.create_block(), self.builder.use_var(next), self.int(to));
        let starts = self.builder.ins().icmp(IntCC::SignedLessThan, first, to);
        self.leave_if(starts, false, done);
        self.temps[counter.0] = Some(first);
        let all = self.builder.ins().isub(to, first);
        let (in_bounds, addresses) = self.first_turn(lanes, body, all);
        for pair in &lanes.distinct {
            let are_distinct = self.operation(Op::Unequal, pair);
            self.leave_if(are_distinct, false, done);
        }
        let turns = self.builder.ins().band_imm_s(in_bounds, -TURNS_AT_ONCE);
        self.leave_if(turns, false, done);
        self.account_for(body, turns, &addresses);
        let (offset, end) = (self.new_variable(FALSE), self.builder.ins().ishl_imm_s(turns, 3));
        let after = self.builder.ins().iadd(first, turns);
        self.builder.def_var(next, after);
        self.repeat(|this, again| {
            let bytes = this.builder.use_var(offset);
            for half in 0..TURNS_AT_ONCE as i32 / 2 {
                this.two_turns(lanes, body, &addresses, bytes, 16 * half);
            }
            let bytes = this.builder.ins().iadd_imm_s(bytes, 8 * TURNS_AT_ONCE);
            this.builder.def_var(offset, bytes);
            let goes_on = this.builder.ins().icmp(IntCC::UnsignedLessThan, bytes, end);
            this.builder.ins().brif(goes_on, again, &[], done, &[]);
        });
        self.enter(done);
    }

    /// Works out the first turn's indexes, and all that never changes. Gives how many of `turns`
    /// stay in bounds, and where each statement that touches memory starts.
    fn first_turn(
        &mut self,
        lanes: &Lanes,
        body: &Block,
        mut turns: Value,
    ) -> (Value, HashMap<Temp, Value>) {
        let mut addresses = HashMap::new();
        for statement in &body.statements {
            match statement {
                Stmt::Set(temp, op, operands) => match (op, lanes.lane(Operand::Temp(*temp))) {
                    (_, Lane::Same | Lane::Index) => self.statement(statement),
                    (Op::Below, _) => {
                        self.statement(statement);
                        let left = self.operation(Op::Sub, &[operands[1], operands[0]]);
                        turns = self.builder.ins().umin(turns, left);
                    }
                    (Op::Item(_) | Op::Store(_) | Op::Entry, _) => {
                        addresses.insert(*temp, self.accessed(*op, operands));
                    }
                    _ => {}
                },
                Stmt::Require(_) => self.statement(statement),
                _ => {}
            }
        }
        (turns, addresses)
    }

    /// Spends the fuel for all the turns, and in tests checks the last one's bounds.
    fn account_for(&mut self, body: &Block, turns: Value, addresses: &HashMap<Temp, Value>) {
        for statement in &body.statements {
            match statement {
                Stmt::Spend(each) => {
                    let each = self.int(*each);
                    let all = self.builder.ins().imul(each, turns);
                    self.spend(all);
                }
                Stmt::Set(temp, op, operands) if addresses.contains_key(temp) => {
                    let before_first = self.operation(Op::Sub, &[operands[1], TRUE]);
                    let last = self.builder.ins().iadd(before_first, turns);
                    self.check_bounds(*op, operands[0], last);
                }
                _ => {}
            }
        }
    }

    fn two_turns(
        &mut self,
        lanes: &Lanes,
        body: &Block,
        addresses: &HashMap<Temp, Value>,
        bytes: Value,
        more_bytes: i32,
    ) {
        let mut vectors: HashMap<Operand, Value> = HashMap::new();
        let unaligned = MemFlagsData::new().with_notrap();
        for statement in &body.statements {
            let Stmt::Set(temp, op, operands) = statement else { continue };
            if matches!(lanes.lane(Operand::Temp(*temp)), Lane::Same | Lane::Index)
                || *op == Op::Below
            {
                continue;
            }
            let address = addresses.get(temp).map(|&start| self.builder.ins().iadd(start, bytes));
            let vector = |operand: &Operand| {
                vectors.get(operand).copied().unwrap_or_else(|| {
                    let same = self.float(*operand);
                    self.builder.ins().splat(F64X2, same)
                })
            };
            let given: Vec<Value> =
                operands[if address.is_some() { 2 } else { 0 }..].iter().map(vector).collect();
            let result = match (op, address, &given[..]) {
                (_, Some(address), []) => {
                    self.builder.ins().load(F64X2, unaligned, address, more_bytes)
                }
                (_, Some(address), &[stored]) => {
                    self.builder.ins().store(unaligned, stored, address, more_bytes);
                    stored
                }
                (Op::FloatLess, _, &[x, y]) => {
                    let mask = self.builder.ins().fcmp(FloatCC::LessThan, x, y);
                    self.builder.ins().bitcast(F64X2, MemFlagsData::new(), mask)
                }
                (Op::Select, _, &[mask, x, y]) => self.builder.ins().bitselect(mask, x, y),
                _ => self.on_floats(*op, given[0], given[given.len() - 1]),
            };
            vectors.insert(Operand::Temp(*temp), result);
        }
    }
}

//! Operations on words, floats and the position.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::F32;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::types::I8;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::types::I64;
use plylab_engine::board::{Position, Side};
use std::mem::offset_of;

use super::{Emitter, fixed_memory};
use crate::compile::ir::{FALSE, Input, Op, Operand, Plane, TRUE};
use crate::compile::runtime::{self, Context};
use crate::compile::subject::Mode;
use crate::maths;

impl Emitter<'_> {
    pub(super) fn operation(&mut self, op: Op, operands: &[Operand]) -> Value {
        use Op::*;
        match op {
            Input(input) => self.input(input),
            Holds(plane) => self.holds(plane, operands[0]),
            Member => self.member(operands[0], &operands[1..]),
            Select => self.select(operands[0], operands[1], operands[2]),
            And | Or | Xor if self.are_flags(operands) => {
                let (a, b) = (self.typed(operands[0], I8), self.typed(operands[1], I8));
                self.on_ints(op, a, b)
            }
            NewArray { .. }
            | Length
            | Item(_)
            | Store(_)
            | Push
            | Shorten
            | Level(_)
            | Entry
            | Routine(_) => self.on_array(op, operands, I64),
            Digits => {
                let values: Vec<_> = operands.iter().map(|&operand| self.int(operand)).collect();
                self.call_native(runtime::digits_code() as *const (), &values, I64)
            }
            _ if op.takes_floats() => {
                let values: Vec<_> = operands.iter().map(|&operand| self.float(operand)).collect();
                let (x, y) = (values[0], values[values.len() - 1]);
                match self.mode {
                    Mode::Play { .. } => self.on_floats(op, x, y),
                    Mode::Gradients => self.on_tape(op, x, y),
                }
            }
            _ => {
                let values: Vec<_> = operands.iter().map(|&operand| self.int(operand)).collect();
                self.on_ints(op, values[0], values[values.len() - 1])
            }
        }
    }

    fn are_flags(&self, operands: &[Operand]) -> bool {
        operands.iter().all(|&o| matches!(o, FALSE | TRUE) || self.natural_type(o) == Some(I8))
    }

    fn on_ints(&mut self, op: Op, a: Value, b: Value) -> Value {
        let ins = self.builder.ins();
        let (result, overflowed) = match op {
            Op::CheckedAdd => ins.sadd_overflow(a, b),
            Op::CheckedSub => ins.ssub_overflow(a, b),
            Op::CheckedMul => ins.smul_overflow(a, b),
            Op::Power => return self.call_native(runtime::power as *const (), &[a, b], I64),
            Op::Slide => return self.slide(a, b),
            _ => return self.unchecked(op, a, b),
        };
        self.leave_if(overflowed, true, self.give_up);
        result
    }

    fn unchecked(&mut self, op: Op, a: Value, b: Value) -> Value {
        let ins = self.builder.ins();
        match op {
            Op::Add => ins.iadd(a, b),
            Op::Sub => ins.isub(a, b),
            Op::Mul => ins.imul(a, b),
            Op::Abs => ins.iabs(a),
            Op::Div => ins.sdiv(a, b),
            Op::Rem => ins.srem(a, b),
            Op::UnsignedDiv => ins.udiv(a, b),
            Op::UnsignedRem => ins.urem(a, b),
            Op::Min => ins.smin(a, b),
            Op::Max => ins.smax(a, b),
            Op::And => ins.band(a, b),
            Op::Or => ins.bor(a, b),
            Op::Xor => ins.bxor(a, b),
            Op::ShiftLeft => ins.ishl(a, b),
            Op::ShiftRight => ins.sshr(a, b),
            Op::UnsignedShiftRight => ins.ushr(a, b),
            Op::Popcount => ins.popcnt(a),
            Op::ReverseBits => ins.bitrev(a),
            Op::ToInt32 => {
                let low = ins.ireduce(I32, a);
                self.builder.ins().sextend(I64, low)
            }
            Op::ToFloat32 => {
                let narrow = ins.fcvt_from_sint(F32, a);
                self.builder.ins().fpromote(F64, narrow)
            }
            Op::Equal => ins.icmp(IntCC::Equal, a, b),
            Op::Unequal => ins.icmp(IntCC::NotEqual, a, b),
            Op::Less => ins.icmp(IntCC::SignedLessThan, a, b),
            Op::AtMost => ins.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Op::Below => ins.icmp(IntCC::UnsignedLessThan, a, b),
            Op::ToFloat => ins.fcvt_from_sint(F64, a),
            _ => unreachable!("{op:?} is not an operation on words"),
        }
    }

    pub(super) fn on_floats(&mut self, op: Op, x: Value, y: Value) -> Value {
        let (ins, can_round) = (self.builder.ins(), self.isa.has_round());
        match op {
            Op::ToInt => ins.fcvt_to_sint_sat(I64, x),
            Op::FloatRound32 => {
                let narrow = ins.fdemote(F32, x);
                self.builder.ins().fpromote(F64, narrow)
            }
            Op::FloatAdd => ins.fadd(x, y),
            Op::FloatSub => ins.fsub(x, y),
            Op::FloatMul => ins.fmul(x, y),
            Op::FloatDiv => ins.fdiv(x, y),
            Op::FloatNeg => ins.fneg(x),
            Op::FloatAbs => ins.fabs(x),
            Op::FloatSqrt => ins.sqrt(x),
            Op::FloatEqual => ins.fcmp(FloatCC::Equal, x, y),
            Op::FloatLess => ins.fcmp(FloatCC::LessThan, x, y),
            Op::FloatAtMost => ins.fcmp(FloatCC::LessThanOrEqual, x, y),
            Op::FloatRem => self.call_native(runtime::float_rem as *const (), &[x, y], F64),
            Op::FloatPower => self.call_native(runtime::float_power as *const (), &[x, y], F64),
            Op::Unary(index) => match maths::UNARY[usize::from(index)].0 {
                "floor" if can_round => ins.floor(x),
                "ceiling" if can_round => ins.ceil(x),
                "int" if can_round => ins.trunc(x),
                _ => {
                    let index = ins.iconst(I64, i64::from(index));
                    self.call_native(runtime::unary as *const (), &[x, index], F64)
                }
            },
            Op::Binary(index) => {
                let index = ins.iconst(I64, i64::from(index));
                self.call_native(runtime::binary as *const (), &[x, y, index], F64)
            }
            _ => unreachable!("{op:?} is not an operation on floats"),
        }
    }

    fn on_tape(&mut self, op: Op, x: Value, y: Value) -> Value {
        let place = if let Op::Unary(place) | Op::Binary(place) = op { place } else { 0 };
        let place = self.int(Operand::Const(place.into()));
        self.call_native(runtime::taped(op) as *const (), &[self.context, x, y, place], I64)
    }

    fn slide(&mut self, bits: Value, distance: Value) -> Value {
        let (back, none) = (self.builder.ins().ineg(distance), self.int(FALSE));
        let (left, right) =
            (self.builder.ins().ishl(bits, distance), self.builder.ins().ushr(bits, back));
        let [goes_left, goes_right] = [distance, back]
            .map(|by| self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThan, by, 64));
        let otherwise = self.builder.ins().select(goes_right, right, none);
        self.builder.ins().select(goes_left, left, otherwise)
    }

    fn select(&mut self, flag: Operand, then: Operand, otherwise: Operand) -> Value {
        let is_logic = self.are_flags(&[flag, then, otherwise]);
        match (then, otherwise) {
            (_, FALSE) if is_logic => self.operation(Op::And, &[flag, then]),
            (TRUE, _) if is_logic => self.operation(Op::Or, &[flag, otherwise]),
            _ => {
                let is_float = [then, otherwise].iter().any(|&o| self.natural_type(o) == Some(F64));
                let ty = if is_float {
                    F64
                } else if is_logic {
                    I8
                } else {
                    I64
                };
                let (flag, then, otherwise) =
                    (self.condition(flag), self.typed(then, ty), self.typed(otherwise, ty));
                self.builder.ins().select(flag, then, otherwise)
            }
        }
    }

    fn input(&mut self, input: Input) -> Value {
        let step = |index: usize| offset_of!(Context, step) + 8 * index;
        match input {
            Input::Limb(plane, limb) => self.limb(plane, self.position, limb.into()),
            Input::TopMoves => {
                let turn = offset_of!(Position, turn) as i32;
                let turn = self.builder.ins().load(I8, fixed_memory(), self.position, turn);
                self.builder.ins().icmp_imm_s(IntCC::Equal, turn, Side::Top as i64)
            }
            Input::Ply => {
                self.ply.unwrap_or_else(|| self.field(offset_of!(Context, ply), fixed_memory()))
            }
            Input::StepFrom => self.field(step(0), fixed_memory()),
            Input::StepTo => self.field(step(1), fixed_memory()),
            Input::StepCaptures => self.field(step(2), fixed_memory()),
            Input::Colour => unreachable!("code is simplified for one colour"),
        }
    }

    fn limb(&mut self, plane: Plane, position: Value, limb: usize) -> Value {
        let offset = match plane {
            Plane::Top => offset_of!(Position, top),
            Plane::Bottom => offset_of!(Position, bottom),
            Plane::Kings => offset_of!(Position, kings),
            Plane::Occupied => {
                let [top, bottom] =
                    [Plane::Top, Plane::Bottom].map(|side| self.limb(side, position, limb));
                return self.builder.ins().bor(top, bottom);
            }
        };
        self.builder.ins().load(I64, fixed_memory(), position, (offset + 8 * limb) as i32)
    }

    fn holds(&mut self, plane: Plane, square: Operand) -> Value {
        let limb = match square {
            Operand::Const(square) => self.limb(plane, self.position, square as usize / 64),
            Operand::Temp(_) if self.tables.stride == 2 => self.limb(plane, self.position, 0),
            Operand::Temp(_) => {
                // The mask keeps the load inside the plane, even ahead of the square's check.
                let byte = self.operation(Op::UnsignedShiftRight, &[square, Operand::Const(3)]);
                let offset = self.builder.ins().band_imm_s(byte, 0b11000);
                let shifted = self.builder.ins().iadd(self.position, offset);
                self.limb(plane, shifted, 0)
            }
        };
        self.has_bit(limb, square)
    }

    fn member(&mut self, square: Operand, limbs: &[Operand]) -> Value {
        let mut limb = self.int(limbs[0]);
        for (index, &later) in (1..).zip(&limbs[1..]) {
            let is_later = self.operation(Op::AtMost, &[Operand::Const(64 * index), square]);
            let later = self.int(later);
            limb = self.builder.ins().select(is_later, later, limb);
        }
        self.has_bit(limb, square)
    }

    fn has_bit(&mut self, limb: Value, square: Operand) -> Value {
        let bit = self.operation(Op::ShiftLeft, &[TRUE, square]);
        let masked = self.builder.ins().band(limb, bit);
        self.builder.ins().icmp_imm_s(IntCC::NotEqual, masked, 0)
    }
}

//! Arithmetic and comparison, with Rhai's meaning.

use super::*;

pub const LOWEST: Operand = Operand::Const(i64::MIN);
/// Powers up to this one are written out as multiplications.
const HIGHEST_PRODUCT: i64 = 8;

impl Body<'_, '_> {
    /// A number as a float; fails on anything else.
    pub(super) fn float(&mut self, value: &Value) -> Operand {
        let (is_int, is_float) = (self.is(value, Kind::Int), self.is(value, Kind::Float));
        if !value.ty.is_within(&[Kind::Int, Kind::Float]) {
            self.check(Op::Or, &[is_int, is_float]);
        }
        if let (TRUE, Operand::Const(whole)) = (is_int, value.word(0)) {
            return Operand::float(whole as f64);
        }
        if is_int == FALSE {
            return value.word(0);
        }
        let converted = self.op(Op::ToFloat, &[value.word(0)]);
        self.op(Op::Select, &[is_int, converted, value.word(0)])
    }

    /// `on_ints` if all the numbers are integers, and otherwise `on_floats`.
    pub(super) fn promote(
        &mut self,
        numbers: &[Value],
        on_ints: impl FnOnce(&mut Self, &[Operand]) -> Lowered,
        on_floats: impl FnOnce(&mut Self, &[Operand]) -> Lowered,
    ) -> Lowered {
        let are_ints =
            numbers.iter().fold(TRUE, |all, number| match (all, self.is(number, Kind::Int)) {
                (FALSE, _) | (_, FALSE) => FALSE,
                (TRUE, one) | (one, TRUE) => one,
                (all, this) => self.op(Op::And, &[all, this]),
            });
        let on_floats = |body: &mut Self| {
            let floats: Operands = numbers.iter().map(|number| body.float(number)).collect();
            on_floats(body, &floats)
        };
        let words: Operands = numbers.iter().map(|number| number.word(0)).collect();
        self.either(are_ints, |body| on_ints(body, &words), on_floats)
    }

    /// A comparison of two words, if `symbol` is one.
    pub(super) fn compare(&mut self, symbol: &str, a: Operand, b: Operand) -> Option<Value> {
        let (op, operands) = match symbol {
            "==" => (Op::Equal, [a, b]),
            "!=" => (Op::Unequal, [a, b]),
            "<" => (Op::Less, [a, b]),
            "<=" => (Op::AtMost, [a, b]),
            ">" => (Op::Less, [b, a]),
            ">=" => (Op::AtMost, [b, a]),
            _ => return None,
        };
        Some(Value::bool(self.op(op, &operands)))
    }

    pub(super) fn on_ints(&mut self, symbol: &str, a: Operand, b: Operand) -> Value {
        let op = match symbol {
            "+" => Op::CheckedAdd,
            "-" => Op::CheckedSub,
            "*" => Op::CheckedMul,
            "&" => Op::And,
            "|" => Op::Or,
            "^" => Op::Xor,
            "/" | "%" => {
                self.check(Op::Unequal, &[b, FALSE]);
                let fits = [
                    self.op(Op::Unequal, &[a, LOWEST]),
                    self.op(Op::Unequal, &[b, Operand::Const(-1)]),
                ];
                self.require(Op::Or, &fits);
                if symbol == "/" { Op::Div } else { Op::Rem }
            }
            "**" => return Value::int(self.power(a, b)),
            "<<" | ">>" => return Value::int(self.shift_int(a, b, symbol == "<<")),
            ".." => return Value::new(Kind::Range, &[a, b, FALSE]),
            "..=" => {
                return Value::new(Kind::Range, &[a, self.op(Op::CheckedAdd, &[b, TRUE]), TRUE]);
            }
            _ => return self.compare(symbol, a, b).unwrap_or_else(|| self.fail()),
        };
        Value::int(self.op(op, &[a, b]))
    }

    fn power(&mut self, base: Operand, exponent: Operand) -> Operand {
        if let Operand::Const(times @ 0..=HIGHEST_PRODUCT) = exponent {
            return (0..times).fold(TRUE, |product, _| self.op(Op::CheckedMul, &[product, base]));
        }
        let power = self.op(Op::Power, &[base, exponent]);
        self.require(Op::Unequal, &[power, LOWEST]);
        power
    }

    /// A negative distance shifts the other way, and one of 64 or more shifts everything out.
    fn shift_int(&mut self, value: Operand, distance: Operand, left: bool) -> Operand {
        let distance = self.between(distance, -64, 64);
        let reversed = self.op(Op::Sub, &[FALSE, distance]);
        let (leftwards, rightwards) =
            if left { (distance, reversed) } else { (reversed, distance) };
        let slid = self.op(Op::Slide, &[value, leftwards]);
        let rightwards = self.op(Op::Min, &[rightwards, Operand::Const(63)]);
        let shifted = self.op(Op::ShiftRight, &[value, rightwards]);
        let goes_right = self.op(Op::Less, &[leftwards, FALSE]);
        self.op(Op::Select, &[goes_right, shifted, slid])
    }

    pub(super) fn between(&mut self, value: Operand, low: i64, high: i64) -> Operand {
        let raised = self.op(Op::Max, &[value, Operand::Const(low)]);
        self.op(Op::Min, &[raised, Operand::Const(high)])
    }

    pub(super) fn on_floats(&mut self, symbol: &str, x: Operand, y: Operand) -> Lowered {
        let op = match symbol {
            "+" => Op::FloatAdd,
            "-" => Op::FloatSub,
            "*" => Op::FloatMul,
            "/" => Op::FloatDiv,
            "%" => Op::FloatRem,
            "**" => return self.float_power(x, y),
            "==" | "!=" | "<" | "<=" | ">" | ">=" => return Ok(self.compare_floats(symbol, x, y)),
            _ => return Ok(self.fail()),
        };
        Ok(Value::float(self.op(op, &[x, y])))
    }

    /// libm's `pow` squares by multiplying too, but behind a call.
    fn float_power(&mut self, x: Operand, y: Operand) -> Lowered {
        let is_square = self.op(Op::Equal, &[y, Operand::float(2.0)]);
        self.either(
            is_square,
            |body| Ok(Value::float(body.op(Op::FloatMul, &[x, x]))),
            |body| Ok(Value::float(body.op(Op::FloatPower, &[x, y]))),
        )
    }

    /// Finite floats are compared with Rhai's tolerance, and any others exactly.
    fn compare_floats(&mut self, symbol: &str, x: Operand, y: Operand) -> Value {
        let (x, y) = if symbol.starts_with('<') { (y, x) } else { (x, y) };
        let (epsilon, below) = (Operand::float(f64::EPSILON), Operand::float(-f64::EPSILON));
        let difference = self.op(Op::FloatSub, &[x, y]);
        // Beside zero the scale is 1, which saves a division and is right for an infinity too.
        let is_scaled = x != FALSE && y != FALSE;
        // Once scaled, it is NaN unless both are finite, and the exact comparison then decides.
        let excess = if is_scaled { self.scaled(difference, x, y) } else { difference };
        let holds = match symbol {
            "<" | ">" if is_scaled => {
                let is_close = self.op(Op::FloatAtMost, &[excess, epsilon]);
                let both = [self.op(Op::FloatLess, &[y, x]), self.not(is_close)];
                self.op(Op::And, &both)
            }
            "<" | ">" => self.op(Op::FloatLess, &[epsilon, excess]),
            "<=" | ">=" => {
                let nearly = self.op(Op::FloatLess, &[below, excess]);
                let exactly = if is_scaled { self.op(Op::FloatAtMost, &[y, x]) } else { FALSE };
                self.op(Op::Or, &[nearly, exactly])
            }
            _ => {
                let gap = self.op(Op::FloatAbs, &[excess]);
                let nearly = self.op(Op::FloatAtMost, &[gap, epsilon]);
                let exactly = if is_scaled { self.op(Op::FloatEqual, &[x, y]) } else { FALSE };
                self.op(Op::Or, &[nearly, exactly])
            }
        };
        Value::bool(if symbol == "!=" { self.not(holds) } else { holds })
    }

    /// `difference` on the scale by which Rhai compares `x` and `y`.
    fn scaled(&mut self, difference: Operand, x: Operand, y: Operand) -> Operand {
        let product = self.op(Op::FloatMul, &[x, y]);
        let sizes = [self.op(Op::FloatAbs, &[x]), self.op(Op::FloatAbs, &[y])];
        let larger = self.float_extreme(Op::Max, sizes[0], sizes[1]);
        let is_zero = self.op(Op::FloatEqual, &[product, Operand::float(0.0)]);
        let scale = self.op(Op::Select, &[is_zero, Operand::float(1.0), larger]);
        self.op(Op::FloatDiv, &[difference, scale])
    }

    pub(super) fn float_extreme(&mut self, which: Op, x: Operand, y: Operand) -> Operand {
        let keeps_first = self.op(Op::FloatLess, &if which == Op::Min { [x, y] } else { [y, x] });
        self.op(Op::Select, &[keeps_first, x, y])
    }

    /// A number as a float within bounds, with no sign on its zero. NaN stays NaN.
    pub(super) fn as_score(&mut self, number: &Value, low: i64, high: i64) -> Value {
        if number.kind() == Some(Kind::Int) {
            let within = self.between(number.word(0), low, high);
            return Value::float(self.op(Op::ToFloat, &[within]));
        }
        let raised = self.float_extreme(Op::Max, Operand::float(low as f64), number.word(0));
        let within = self.float_extreme(Op::Min, Operand::float(high as f64), raised);
        Value::float(self.op(Op::FloatAdd, &[within, Operand::float(0.0)]))
    }
}

//! Arithmetic and comparison, with Rhai's meaning.

use super::*;
use crate::script::maths;

const LOWEST: Operand = Operand::Const(i64::MIN);
/// Powers up to this one are written out as multiplications.
const HIGHEST_PRODUCT: i64 = 8;

impl Body<'_, '_> {
    /// A number as a float; gives up on anything else.
    pub(super) fn float(&mut self, value: &Value) -> Operand {
        let (is_int, is_float) = (self.is(value, Kind::Int), self.is(value, Kind::Float));
        if !value.ty.is_within(&[Kind::Int, Kind::Float]) {
            self.require(Op::Or, &[is_int, is_float]);
        }
        if is_int == FALSE {
            return value.word(0);
        }
        let converted = self.op(Op::ToFloat, &[value.word(0)]);
        self.op(Op::Select, &[is_int, converted, value.word(0)])
    }

    /// `on_ints` if both numbers are integers, and otherwise `on_floats`.
    pub(super) fn promote(
        &mut self,
        [left, right]: [&Value; 2],
        on_ints: impl FnOnce(&mut Self, Operand, Operand) -> Lowered,
        on_floats: impl FnOnce(&mut Self, Operand, Operand) -> Lowered,
    ) -> Lowered {
        let on_ints = |body: &mut Self| on_ints(body, left.word(0), right.word(0));
        let on_floats = |body: &mut Self| {
            let (x, y) = (body.float(left), body.float(right));
            on_floats(body, x, y)
        };
        match [self.is(left, Kind::Int), self.is(right, Kind::Int)] {
            [TRUE, TRUE] => on_ints(self),
            [FALSE, _] | [_, FALSE] => on_floats(self),
            each => {
                let both = self.op(Op::And, &each);
                self.either(both, on_ints, on_floats)
            }
        }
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
                self.require(Op::Unequal, &[b, FALSE]);
                let fits = [
                    self.op(Op::Unequal, &[a, LOWEST]),
                    self.op(Op::Unequal, &[b, Operand::Const(-1)]),
                ];
                self.require(Op::Or, &fits);
                if symbol == "/" { Op::Div } else { Op::Rem }
            }
            "**" => return Value::int(self.power(a, b)),
            "<<" | ">>" => return Value::int(self.shift_int(a, b, symbol == "<<")),
            ".." => return Value::new(Kind::Range, &[a, b, TRUE]),
            "..=" => {
                return Value::new(Kind::Range, &[a, self.op(Op::CheckedAdd, &[b, TRUE]), TRUE]);
            }
            _ => return self.compare(symbol, a, b).unwrap_or_else(|| self.give_up()),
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
            _ => return Ok(self.give_up()),
        };
        Ok(Value::float(self.op(op, &[x, y])))
    }

    /// `pow` need not round as a product does, so a square is multiplied out only when it is
    /// exact: when the base is 0, or has few digits and is not tiny.
    fn float_power(&mut self, x: Operand, y: Operand) -> Lowered {
        let (digits, size) =
            (self.op(Op::And, &[x, Operand::Const((1 << 27) - 1)]), self.op(Op::FloatAbs, &[x]));
        let normal = [
            self.op(Op::FloatLess, &[Operand::float(1e-100), size]),
            self.op(Op::Equal, &[x, FALSE]),
        ];
        let exact = [self.op(Op::Equal, &[digits, FALSE]), self.op(Op::Or, &normal)];
        let square = [self.op(Op::And, &exact), self.op(Op::Equal, &[y, Operand::float(2.0)])];
        let is_exact_square = self.op(Op::And, &square);
        self.either(
            is_exact_square,
            |body| Ok(Value::float(body.op(Op::FloatMul, &[x, x]))),
            |body| Ok(Value::float(body.op(Op::FloatPower, &[x, y]))),
        )
    }

    /// As [`maths::excess`]. A NaN makes every comparison false, whichever operand is the scale.
    fn compare_floats(&mut self, symbol: &str, x: Operand, y: Operand) -> Value {
        let (x, y) = if symbol.starts_with('<') { (y, x) } else { (x, y) };
        let (product, difference) =
            (self.op(Op::FloatMul, &[x, y]), self.op(Op::FloatSub, &[x, y]));
        let sizes = [self.op(Op::FloatAbs, &[x]), self.op(Op::FloatAbs, &[y])];
        let larger = self.float_extreme("max", sizes[0], sizes[1]);
        let is_zero = self.op(Op::FloatEqual, &[product, Operand::float(0.0)]);
        let scale = self.op(Op::Select, &[is_zero, Operand::float(1.0), larger]);
        let excess = self.op(Op::FloatDiv, &[difference, scale]);
        let (gap, epsilon) = (self.op(Op::FloatAbs, &[excess]), Operand::float(f64::EPSILON));
        Value::bool(match symbol {
            "==" => self.op(Op::FloatAtMost, &[gap, epsilon]),
            "!=" => self.op(Op::FloatLess, &[epsilon, gap]),
            "<" | ">" => self.op(Op::FloatLess, &[epsilon, excess]),
            _ => self.op(Op::FloatLess, &[Operand::float(-f64::EPSILON), excess]),
        })
    }

    fn float_extreme(&mut self, name: &str, x: Operand, y: Operand) -> Operand {
        let keeps_first = self.op(Op::FloatLess, &if name == "min" { [x, y] } else { [y, x] });
        self.op(Op::Select, &[keeps_first, x, y])
    }

    /// A number as a float within bounds, with no sign on its zero. NaN stays NaN.
    pub(super) fn clamp(&mut self, number: &Value, low: i64, high: i64) -> Value {
        if number.kind() == Some(Kind::Int) {
            let within = self.between(number.word(0), low, high);
            return Value::float(self.op(Op::ToFloat, &[within]));
        }
        let raised = self.float_extreme("max", Operand::float(low as f64), number.word(0));
        let within = self.float_extreme("min", Operand::float(high as f64), raised);
        Value::float(self.op(Op::FloatAdd, &[within, Operand::float(0.0)]))
    }

    /// The functions of two numbers.
    pub(super) fn of_two_numbers(&mut self, name: &str, a: &Value, b: &Value) -> Lowered {
        if let Some(index) = maths::BINARY.iter().position(|function| function.0 == name) {
            let operands = [self.float(a), self.float(b)];
            return Ok(Value::float(self.op(Op::Binary(index as u8), &operands)));
        }
        let op = match name {
            "min" => Op::Min,
            "max" => Op::Max,
            _ => return Ok(self.give_up()),
        };
        self.promote(
            [a, b],
            |body, a, b| Ok(Value::int(body.op(op, &[a, b]))),
            |body, x, y| Ok(Value::float(body.float_extreme(name, x, y))),
        )
    }

    pub(super) fn of_an_int(&mut self, name: &str, value: Operand) -> Value {
        match name {
            "abs" => {
                self.require(Op::Unequal, &[value, LOWEST]);
                Value::int(self.op(Op::Abs, &[value]))
            }
            "sign" => Value::int(self.between(value, -1, 1)),
            "to_int" => Value::int(value),
            "is_odd" | "is_even" => {
                let odd = self.op(Op::And, &[value, TRUE]);
                Value::bool(if name == "is_odd" { odd } else { self.not(odd) })
            }
            _ => {
                let float = self.op(Op::ToFloat, &[value]);
                self.of_a_float(name, float)
            }
        }
    }

    pub(super) fn of_a_float(&mut self, name: &str, x: Operand) -> Value {
        let (size, zero) = (self.op(Op::FloatAbs, &[x]), Operand::float(0.0));
        let infinity = Operand::float(f64::INFINITY);
        match name {
            "abs" => Value::float(size),
            "to_float" => Value::float(x),
            "sqrt" => Value::float(self.op(Op::FloatSqrt, &[x])),
            "is_zero" => Value::bool(self.op(Op::FloatEqual, &[x, zero])),
            "is_finite" => Value::bool(self.op(Op::FloatLess, &[size, infinity])),
            "is_infinite" => Value::bool(self.op(Op::FloatEqual, &[size, infinity])),
            "is_nan" => {
                let is_number = self.op(Op::FloatEqual, &[x, x]);
                Value::bool(self.not(is_number))
            }
            "sign" => {
                self.require(Op::FloatEqual, &[x, x]);
                let sides =
                    [self.op(Op::FloatLess, &[zero, x]), self.op(Op::FloatLess, &[x, zero])];
                Value::int(self.op(Op::Sub, &sides))
            }
            "to_int" => {
                let overflows = self.op(Op::FloatLess, &[Operand::float(i64::MAX as f64), size]);
                self.require(Op::Xor, &[overflows, TRUE]);
                Value::int(self.op(Op::ToInt, &[x]))
            }
            _ => match maths::UNARY.iter().position(|function| function.0 == name) {
                Some(index) => Value::float(self.op(Op::Unary(index as u8), &[x])),
                None => self.give_up(),
            },
        }
    }
}

//! The built-in functions of numbers.

use std::f64::consts;

use api::Numeric;

use super::numbers::LOWEST;
use super::*;

impl Body<'_, '_> {
    pub(super) fn numeric(&mut self, function: Numeric, arguments: &[Value]) -> Lowered {
        use Numeric::*;
        let (zero, infinity) = (Operand::float(0.0), Operand::float(f64::INFINITY));
        let mut of_size = |op, other| {
            let x = self.float(&arguments[0]);
            let size = self.op(Op::FloatAbs, &[x]);
            self.op(op, &[size, other])
        };
        Ok(match function {
            Pi => Value::float(Operand::float(consts::PI)),
            E => Value::float(Operand::float(consts::E)),
            IsZero => Value::bool(of_size(Op::FloatEqual, zero)),
            IsFinite => Value::bool(of_size(Op::FloatLess, infinity)),
            IsInfinite => Value::bool(of_size(Op::FloatEqual, infinity)),
            IsNan => {
                let is_number = of_size(Op::FloatAtMost, infinity);
                Value::bool(self.not(is_number))
            }
            IsOdd | IsEven => {
                let value = self.int(&arguments[0]);
                let odd = self.op(Op::And, &[value, TRUE]);
                Value::bool(if function == IsOdd { odd } else { self.not(odd) })
            }
            ToFloat => Value::float(self.float(&arguments[0])),
            Abs => self.of_either(&arguments[0], Self::int_abs, |body, x| {
                Value::float(body.op(Op::FloatAbs, &[x]))
            })?,
            Sign => self.of_either(
                &arguments[0],
                |body, n| Value::int(body.between(n, -1, 1)),
                Self::float_sign,
            )?,
            ToInt => self.of_either(&arguments[0], |_, n| Value::int(n), Self::whole_part)?,
            Int32 => self.of_either(
                &arguments[0],
                |body, n| Value::int(body.op(Op::ToInt32, &[n])),
                |body, x| {
                    let whole = body.op(Op::ToInt, &[x]);
                    Value::int(body.between(whole, i32::MIN.into(), i32::MAX.into()))
                },
            )?,
            Float32 => self.of_either(
                &arguments[0],
                |body, n| Value::float(body.op(Op::ToFloat32, &[n])),
                |body, x| Value::float(body.op(Op::FloatRound32, &[x])),
            )?,
            WrappingAdd | WrappingMul => {
                let operands = [self.int(&arguments[0]), self.int(&arguments[1])];
                Value::int(
                    self.op(if function == WrappingAdd { Op::Add } else { Op::Mul }, &operands),
                )
            }
            Min | Max => {
                let op = if function == Min { Op::Min } else { Op::Max };
                self.promote(
                    arguments,
                    |body, n| Ok(Value::int(body.op(op, n))),
                    |body, x| Ok(Value::float(body.float_extreme(op, x[0], x[1]))),
                )?
            }
            Clamp => self.promote(
                arguments,
                |body, n| Ok(body.clamp_int(n)),
                |body, x| Ok(body.clamp_float(x)),
            )?,
        })
    }

    fn of_either(
        &mut self,
        number: &Value,
        on_int: fn(&mut Self, Operand) -> Value,
        on_float: fn(&mut Self, Operand) -> Value,
    ) -> Lowered {
        let number = std::slice::from_ref(number);
        self.promote(number, |body, n| Ok(on_int(body, n[0])), |body, x| Ok(on_float(body, x[0])))
    }

    fn int_abs(&mut self, value: Operand) -> Value {
        self.check(Op::Unequal, &[value, LOWEST]);
        Value::int(self.op(Op::Abs, &[value]))
    }

    fn float_sign(&mut self, x: Operand) -> Value {
        self.check(Op::FloatEqual, &[x, x]);
        let sides = [[FALSE, x], [x, FALSE]].map(|pair| self.op(Op::FloatLess, &pair));
        Value::int(self.op(Op::Sub, &sides))
    }

    fn whole_part(&mut self, x: Operand) -> Value {
        let size = self.op(Op::FloatAbs, &[x]);
        let overflows = self.op(Op::FloatLess, &[Operand::float(i64::MAX as f64), size]);
        self.check(Op::Xor, &[overflows, TRUE]);
        Value::int(self.op(Op::ToInt, &[x]))
    }

    /// The operands are a number, its lowest value and its highest.
    fn clamp_int(&mut self, n: &[Operand]) -> Value {
        self.check(Op::AtMost, &n[1..]);
        let raised = self.op(Op::Max, &n[..2]);
        Value::int(self.op(Op::Min, &[raised, n[2]]))
    }

    fn clamp_float(&mut self, x: &[Operand]) -> Value {
        self.check(Op::FloatAtMost, &x[1..]);
        let raised = self.float_extreme(Op::Max, x[1], x[0]);
        Value::float(self.float_extreme(Op::Min, x[2], raised))
    }
}

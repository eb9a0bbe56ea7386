//! The built-in functions of numbers.

use std::f64::consts;

use super::numbers::{self, LOWEST};
use crate::api::Numeric;
use crate::compile::ir::{FALSE, Op, Operand, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::value::Value;

pub fn numeric(builder: &mut Builder, function: Numeric, arguments: &[Value]) -> Lowered {
    use Numeric::*;
    let (zero, infinity) = (Operand::float(0.0), Operand::float(f64::INFINITY));
    let mut of_size = |op, other| {
        let x = numbers::to_float(builder, &arguments[0]);
        let size = builder.op(Op::FloatAbs, &[x]);
        builder.op(op, &[size, other])
    };
    Ok(match function {
        Pi => Value::float(Operand::float(consts::PI)),
        E => Value::float(Operand::float(consts::E)),
        IsZero => Value::bool(of_size(Op::FloatEqual, zero)),
        IsFinite => Value::bool(of_size(Op::FloatLess, infinity)),
        IsInfinite => Value::bool(of_size(Op::FloatEqual, infinity)),
        IsNan => {
            let is_number = of_size(Op::FloatAtMost, infinity);
            Value::bool(builder.not(is_number))
        }
        IsOdd | IsEven => {
            let value = builder.int(&arguments[0]);
            let odd = builder.op(Op::And, &[value, TRUE]);
            Value::bool(if function == IsOdd { odd } else { builder.not(odd) })
        }
        ToFloat => Value::float(numbers::to_float(builder, &arguments[0])),
        Abs => of_either(builder, &arguments[0], int_abs, |builder, x| {
            Value::float(builder.op(Op::FloatAbs, &[x]))
        })?,
        Sign => of_either(
            builder,
            &arguments[0],
            |builder, n| Value::int(numbers::between(builder, n, -1, 1)),
            float_sign,
        )?,
        ToInt => of_either(builder, &arguments[0], |_, n| Value::int(n), whole_part)?,
        Int32 => of_either(
            builder,
            &arguments[0],
            |builder, n| Value::int(builder.op(Op::ToInt32, &[n])),
            |builder, x| {
                let whole = builder.op(Op::ToInt, &[x]);
                Value::int(numbers::between(builder, whole, i32::MIN.into(), i32::MAX.into()))
            },
        )?,
        Float32 => of_either(
            builder,
            &arguments[0],
            |builder, n| Value::float(builder.op(Op::ToFloat32, &[n])),
            |builder, x| Value::float(builder.op(Op::FloatRound32, &[x])),
        )?,
        WrappingAdd | WrappingMul => {
            let operands = [builder.int(&arguments[0]), builder.int(&arguments[1])];
            Value::int(
                builder.op(if function == WrappingAdd { Op::Add } else { Op::Mul }, &operands),
            )
        }
        Min | Max => {
            let op = if function == Min { Op::Min } else { Op::Max };
            numbers::promote(
                builder,
                arguments,
                |builder, n| Ok(Value::int(builder.op(op, n))),
                |builder, x| Ok(Value::float(numbers::float_extreme(builder, op, x[0], x[1]))),
            )?
        }
        Clamp => numbers::promote(
            builder,
            arguments,
            |builder, n| Ok(clamp_int(builder, n)),
            |builder, x| Ok(clamp_float(builder, x)),
        )?,
    })
}

fn of_either(
    builder: &mut Builder,
    number: &Value,
    on_int: fn(&mut Builder, Operand) -> Value,
    on_float: fn(&mut Builder, Operand) -> Value,
) -> Lowered {
    let number = std::slice::from_ref(number);
    numbers::promote(
        builder,
        number,
        |builder, n| Ok(on_int(builder, n[0])),
        |builder, x| Ok(on_float(builder, x[0])),
    )
}

fn int_abs(builder: &mut Builder, value: Operand) -> Value {
    builder.check(Op::Unequal, &[value, LOWEST]);
    Value::int(builder.op(Op::Abs, &[value]))
}

fn float_sign(builder: &mut Builder, x: Operand) -> Value {
    builder.check(Op::FloatEqual, &[x, x]);
    let sides = [[FALSE, x], [x, FALSE]].map(|pair| builder.op(Op::FloatLess, &pair));
    Value::int(builder.op(Op::Sub, &sides))
}

fn whole_part(builder: &mut Builder, x: Operand) -> Value {
    let size = builder.op(Op::FloatAbs, &[x]);
    let overflows = builder.op(Op::FloatLess, &[Operand::float(i64::MAX as f64), size]);
    builder.check(Op::Xor, &[overflows, TRUE]);
    Value::int(builder.op(Op::ToInt, &[x]))
}

/// The operands are a number, its lowest value and its highest.
fn clamp_int(builder: &mut Builder, n: &[Operand]) -> Value {
    builder.check(Op::AtMost, &n[1..]);
    let raised = builder.op(Op::Max, &n[..2]);
    Value::int(builder.op(Op::Min, &[raised, n[2]]))
}

fn clamp_float(builder: &mut Builder, x: &[Operand]) -> Value {
    builder.check(Op::FloatAtMost, &x[1..]);
    let raised = numbers::float_extreme(builder, Op::Max, x[1], x[0]);
    Value::float(numbers::float_extreme(builder, Op::Min, x[2], raised))
}

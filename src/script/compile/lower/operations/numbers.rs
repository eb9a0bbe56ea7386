//! Arithmetic and comparison, with Rhai's meaning.

use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand, Operands, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::Value;

pub const LOWEST: Operand = Operand::Const(i64::MIN);
/// Powers up to this one are written out as multiplications.
const HIGHEST_PRODUCT: i64 = 8;

/// An operator on two numbers, each of which may be an integer or a float.
pub fn arithmetic(builder: &mut Builder, symbol: &str, left: &Value, right: &Value) -> Lowered {
    promote(
        builder,
        &[left.clone(), right.clone()],
        |builder, n| Ok(on_ints(builder, symbol, n[0], n[1])),
        |builder, x| on_floats(builder, symbol, x[0], x[1]),
    )
}

/// A number as a float; fails on anything else.
pub fn to_float(builder: &mut Builder, value: &Value) -> Operand {
    let (is_int, is_float) = (builder.is(value, Kind::Int), builder.is(value, Kind::Float));
    if !value.ty.is_within(&[Kind::Int, Kind::Float]) {
        builder.check(Op::Or, &[is_int, is_float]);
    }
    if let (TRUE, Operand::Const(whole)) = (is_int, value.word(0)) {
        return Operand::float(whole as f64);
    }
    if is_int == FALSE {
        return value.word(0);
    }
    let converted = builder.op(Op::ToFloat, &[value.word(0)]);
    builder.op(Op::Select, &[is_int, converted, value.word(0)])
}

/// `on_ints` if all the numbers are integers, and otherwise `on_floats`.
pub fn promote(
    builder: &mut Builder,
    numbers: &[Value],
    on_ints: impl FnOnce(&mut Builder, &[Operand]) -> Lowered,
    on_floats: impl FnOnce(&mut Builder, &[Operand]) -> Lowered,
) -> Lowered {
    let are_ints =
        numbers.iter().fold(TRUE, |all, number| match (all, builder.is(number, Kind::Int)) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, one) | (one, TRUE) => one,
            (all, this) => builder.op(Op::And, &[all, this]),
        });
    let words: Operands = numbers.iter().map(|number| number.word(0)).collect();
    if are_ints != TRUE && !numbers.iter().any(|number| number.ty.may_be(Kind::Float)) {
        builder.check_flag(are_ints);
        return on_ints(builder, &words);
    }
    let on_floats = |builder: &mut Builder| {
        let floats: Operands = numbers.iter().map(|number| to_float(builder, number)).collect();
        on_floats(builder, &floats)
    };
    builder.either(are_ints, |builder| on_ints(builder, &words), on_floats)
}

/// A comparison of two words, if `symbol` is one.
pub fn compare(builder: &mut Builder, symbol: &str, a: Operand, b: Operand) -> Option<Value> {
    let (op, operands) = match symbol {
        "==" => (Op::Equal, [a, b]),
        "!=" => (Op::Unequal, [a, b]),
        "<" => (Op::Less, [a, b]),
        "<=" => (Op::AtMost, [a, b]),
        ">" => (Op::Less, [b, a]),
        ">=" => (Op::AtMost, [b, a]),
        _ => return None,
    };
    Some(Value::bool(builder.op(op, &operands)))
}

pub fn on_ints(builder: &mut Builder, symbol: &str, a: Operand, b: Operand) -> Value {
    let op = match symbol {
        "+" => Op::CheckedAdd,
        "-" => Op::CheckedSub,
        "*" => Op::CheckedMul,
        "&" => Op::And,
        "|" => Op::Or,
        "^" => Op::Xor,
        "/" | "%" => {
            builder.check(Op::Unequal, &[b, FALSE]);
            let fits = [
                builder.op(Op::Unequal, &[a, LOWEST]),
                builder.op(Op::Unequal, &[b, Operand::Const(-1)]),
            ];
            builder.require(Op::Or, &fits);
            if symbol == "/" { Op::Div } else { Op::Rem }
        }
        "**" => return Value::int(int_power(builder, a, b)),
        "<<" | ">>" => return Value::int(shift_int(builder, a, b, symbol == "<<")),
        ".." => return Value::new(Kind::Range, &[a, b, FALSE]),
        "..=" => {
            return Value::new(Kind::Range, &[a, builder.op(Op::CheckedAdd, &[b, TRUE]), TRUE]);
        }
        _ => return compare(builder, symbol, a, b).unwrap_or_else(|| builder.fail()),
    };
    Value::int(builder.op(op, &[a, b]))
}

fn int_power(builder: &mut Builder, base: Operand, exponent: Operand) -> Operand {
    if let Operand::Const(times @ 0..=HIGHEST_PRODUCT) = exponent {
        return (0..times).fold(TRUE, |product, _| builder.op(Op::CheckedMul, &[product, base]));
    }
    let power = builder.op(Op::Power, &[base, exponent]);
    builder.require(Op::Unequal, &[power, LOWEST]);
    power
}

/// A negative distance shifts the other way, and one of 64 or more shifts everything out.
fn shift_int(builder: &mut Builder, value: Operand, distance: Operand, left: bool) -> Operand {
    let distance = between(builder, distance, -64, 64);
    let reversed = builder.op(Op::Sub, &[FALSE, distance]);
    let (leftwards, rightwards) = if left { (distance, reversed) } else { (reversed, distance) };
    let slid = builder.op(Op::Slide, &[value, leftwards]);
    let rightwards = builder.op(Op::Min, &[rightwards, Operand::Const(63)]);
    let shifted = builder.op(Op::ShiftRight, &[value, rightwards]);
    let goes_right = builder.op(Op::Less, &[leftwards, FALSE]);
    builder.op(Op::Select, &[goes_right, shifted, slid])
}

pub fn between(builder: &mut Builder, value: Operand, low: i64, high: i64) -> Operand {
    let raised = builder.op(Op::Max, &[value, Operand::Const(low)]);
    builder.op(Op::Min, &[raised, Operand::Const(high)])
}

pub fn on_floats(builder: &mut Builder, symbol: &str, x: Operand, y: Operand) -> Lowered {
    let op = match symbol {
        "+" => Op::FloatAdd,
        "-" => Op::FloatSub,
        "*" => Op::FloatMul,
        "/" => Op::FloatDiv,
        "%" => Op::FloatRem,
        "**" => return float_power(builder, x, y),
        "==" | "!=" | "<" | "<=" | ">" | ">=" => return Ok(compare_floats(builder, symbol, x, y)),
        _ => return Ok(builder.fail()),
    };
    Ok(Value::float(builder.op(op, &[x, y])))
}

/// libm's `pow` squares by multiplying too, but behind a call.
fn float_power(builder: &mut Builder, x: Operand, y: Operand) -> Lowered {
    let is_square = builder.op(Op::Equal, &[y, Operand::float(2.0)]);
    builder.either(
        is_square,
        |builder| Ok(Value::float(builder.op(Op::FloatMul, &[x, x]))),
        |builder| Ok(Value::float(builder.op(Op::FloatPower, &[x, y]))),
    )
}

/// Finite floats are compared with Rhai's tolerance, and any others exactly.
fn compare_floats(builder: &mut Builder, symbol: &str, x: Operand, y: Operand) -> Value {
    let (x, y) = if symbol.starts_with('<') { (y, x) } else { (x, y) };
    let (epsilon, below) = (Operand::float(f64::EPSILON), Operand::float(-f64::EPSILON));
    let difference = builder.op(Op::FloatSub, &[x, y]);
    // Beside zero the scale is 1, which saves a division and is right for an infinity too.
    let is_scaled = x != FALSE && y != FALSE;
    // Once scaled, it is NaN unless both are finite, and the exact comparison then decides.
    let excess = if is_scaled { scaled(builder, difference, x, y) } else { difference };
    let holds = match symbol {
        "<" | ">" if is_scaled => {
            let is_close = builder.op(Op::FloatAtMost, &[excess, epsilon]);
            let both = [builder.op(Op::FloatLess, &[y, x]), builder.not(is_close)];
            builder.op(Op::And, &both)
        }
        "<" | ">" => builder.op(Op::FloatLess, &[epsilon, excess]),
        "<=" | ">=" => {
            let nearly = builder.op(Op::FloatLess, &[below, excess]);
            let exactly = if is_scaled { builder.op(Op::FloatAtMost, &[y, x]) } else { FALSE };
            builder.op(Op::Or, &[nearly, exactly])
        }
        _ => {
            let gap = builder.op(Op::FloatAbs, &[excess]);
            let nearly = builder.op(Op::FloatAtMost, &[gap, epsilon]);
            let exactly = if is_scaled { builder.op(Op::FloatEqual, &[x, y]) } else { FALSE };
            builder.op(Op::Or, &[nearly, exactly])
        }
    };
    Value::bool(if symbol == "!=" { builder.not(holds) } else { holds })
}

/// `difference` on the scale by which Rhai compares `x` and `y`.
fn scaled(builder: &mut Builder, difference: Operand, x: Operand, y: Operand) -> Operand {
    let product = builder.op(Op::FloatMul, &[x, y]);
    let sizes = [builder.op(Op::FloatAbs, &[x]), builder.op(Op::FloatAbs, &[y])];
    let larger = float_extreme(builder, Op::Max, sizes[0], sizes[1]);
    let is_zero = builder.op(Op::FloatEqual, &[product, Operand::float(0.0)]);
    let scale = builder.op(Op::Select, &[is_zero, Operand::float(1.0), larger]);
    builder.op(Op::FloatDiv, &[difference, scale])
}

pub fn float_extreme(builder: &mut Builder, which: Op, x: Operand, y: Operand) -> Operand {
    let keeps_first = builder.op(Op::FloatLess, &if which == Op::Min { [x, y] } else { [y, x] });
    builder.op(Op::Select, &[keeps_first, x, y])
}

/// A number as a float within bounds, with no sign on its zero. NaN stays NaN.
pub fn as_score(builder: &mut Builder, number: &Value, low: i64, high: i64) -> Value {
    if number.kind() == Some(Kind::Int) {
        let within = between(builder, number.word(0), low, high);
        return Value::float(builder.op(Op::ToFloat, &[within]));
    }
    let raised = float_extreme(builder, Op::Max, Operand::float(low as f64), number.word(0));
    let within = float_extreme(builder, Op::Min, Operand::float(high as f64), raised);
    Value::float(builder.op(Op::FloatAdd, &[within, Operand::float(0.0)]))
}

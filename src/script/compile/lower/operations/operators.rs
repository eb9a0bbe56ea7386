//! What each operator means for each pair of kinds.

use super::{array_functions, board, copies, numbers, records, sets, strings};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::Value;

pub fn unary(builder: &mut Builder, symbol: &str, operand: &Value) -> Value {
    use Kind::*;
    let word = operand.word(0);
    match (symbol, operand.kind()) {
        ("!", Some(Bool)) => Value::bool(builder.not(word)),
        ("-", Some(Int)) => Value::int(builder.op(Op::CheckedSub, &[FALSE, word])),
        ("-", Some(Float)) => Value::float(builder.op(Op::FloatNeg, &[word])),
        ("+", Some(Int | Float)) => operand.clone(),
        _ => builder.mismatch(&[operand]),
    }
}

pub fn binary(builder: &mut Builder, symbol: &str, left: &Value, right: &Value) -> Lowered {
    use Kind::*;
    let is_number = |value: &Value| !value.ty.is_never() && value.ty.is_within(&[Int, Float]);
    if is_number(left) && is_number(right) {
        return numbers::promote(
            builder,
            &[left.clone(), right.clone()],
            |builder, n| Ok(numbers::on_ints(builder, symbol, n[0], n[1])),
            |builder, x| numbers::on_floats(builder, symbol, x[0], x[1]),
        );
    }
    builder.check_size()?;
    builder.cases(left, |builder, left| {
        builder.cases(right, |builder, right| match left.kind().zip(right.kind()) {
            Some((Int | Float, Int | Float)) => binary(builder, symbol, &left, &right),
            Some(kinds) => on_others(builder, symbol, kinds, &left, &right),
            None => Ok(builder.give_up()),
        })
    })
}

fn on_others(
    builder: &mut Builder,
    symbol: &str,
    kinds: (Kind, Kind),
    left: &Value,
    right: &Value,
) -> Lowered {
    use Kind::*;
    let (a, b) = (left.word(0), right.word(0));
    let is_comparison = matches!(symbol, "==" | "!=" | "<" | "<=" | ">" | ">=");
    let equal = match (symbol, kinds) {
        ("+", (Name | Text, _) | (_, Name | Text)) => {
            return Ok(strings::built_string(builder, &[left.clone(), right.clone()]));
        }
        ("+", (Array, Array)) => {
            let joined = copies::owned(builder, left.clone());
            return array_functions::extend(builder, joined, right.clone());
        }
        ("+", (Record, Record)) => return records::merge(builder, left, right),
        ("==" | "!=", (Record, Record)) => records_equal(builder, left, right)?,
        (_, (Error, Error | Record) | (Record, Error)) => return Ok(builder.give_up()),
        ("&" | "|" | "^", (Bool, Bool)) => {
            return Ok(Value::bool(numbers::on_ints(builder, symbol, a, b).word(0)));
        }
        ("&" | "|" | "^" | "-", (Set, Set)) => {
            return Ok(Value::new(Set, &sets::on_sets(builder, symbol, &left.words, &right.words)));
        }
        (_, (Bool, Bool)) => {
            return Ok(numbers::compare(builder, symbol, a, b).unwrap_or_else(|| builder.give_up()));
        }
        ("==" | "!=", (Name, Name) | (Square, Square)) => builder.op(Op::Equal, &[a, b]),
        ("==" | "!=", (Unit, Unit) | (Absent, Absent)) => TRUE,
        ("==" | "!=", (Array, Array)) => array_functions::arrays_equal(builder, left, right)?,
        ("==" | "!=", (Piece, Piece)) => board::pieces_equal(builder, a, b),
        ("==" | "!=", (Set, Set)) => {
            let different = sets::on_sets(builder, "^", &left.words, &right.words);
            sets::is_empty_set(builder, &different)
        }
        // An open range starts at 0, or ends at the highest integer.
        (".." | "..=", (Unit, Int)) => return Ok(numbers::on_ints(builder, symbol, FALSE, b)),
        (".." | "..=", (Int, Unit)) => {
            return Ok(numbers::on_ints(builder, symbol, a, Operand::Const(i64::MAX)));
        }
        (_, (Name | Text, Name | Text)) if symbol == "==" || symbol == "!=" => {
            return Err(
                builder.unsupported("comparing a string that is built while the script runs")
            );
        }
        (_, (Name | Text, Name | Text)) => {
            return Err(builder.unsupported(&format!("`{symbol}` on strings")));
        }
        (_, (Range | Steps, Range | Steps)) => {
            return Err(builder.unsupported(&format!("`{symbol}` on ranges")));
        }
        // Values of different kinds are unequal, and neither comes before the other.
        (_, (one, other)) if is_comparison && (one != other || one == Unit) => FALSE,
        _ => return Ok(builder.mismatch(&[left, right])),
    };
    Ok(Value::bool(if symbol == "!=" { builder.not(equal) } else { equal }))
}

fn records_equal(builder: &mut Builder, a: &Value, b: &Value) -> Lowered<Operand> {
    a.ty.or(&b.ty).fields().try_fold(TRUE, |so_far, (name, _)| {
        let equal = builder.cases(&a.field(name), |builder, ours| match ours.kind() {
            // These have no `==` of their own, and as fields they equal nothing.
            Some(Kind::Board | Kind::Grid | Kind::Row | Kind::Step | Kind::Judge | Kind::Layer) => {
                Ok(Value::bool(FALSE))
            }
            _ => binary(builder, "==", &ours, &b.field(name)),
        })?;
        Ok(builder.op(Op::And, &[so_far, equal.word(0)]))
    })
}

/// What a variable holds after `old += value` or the like. `old` must be the variable's own.
pub fn update(builder: &mut Builder, symbol: &str, old: &Value, value: &Value) -> Lowered {
    if symbol != "+" || !old.ty.may_be(Kind::Array) {
        return binary(builder, symbol, old, value);
    }
    builder.cases(old, |builder, old| match old.kind() {
        Some(Kind::Array) => builder
            .cases(value, |builder, more| array_functions::extend(builder, old.clone(), more)),
        _ => binary(builder, "+", &old, value),
    })
}

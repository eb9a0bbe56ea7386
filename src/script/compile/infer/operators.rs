//! The type of each operator's result. An operation that always fails gives [`Type::NEVER`].

use super::fact::Fact;
use super::program::{Inference, Inferred};
use super::records;
use crate::compile::heap::Kind;
use crate::compile::types::Type;
use crate::maths::is_comparison;

pub fn unary(symbol: &str, operand: &Type) -> Type {
    operand.among(if symbol == "!" { &[Kind::Bool] } else { &[Kind::Int, Kind::Float] })
}

pub fn binary(inference: &mut Inference, symbol: &str, left: &Fact, right: &Fact) -> Inferred {
    left.cases(|left_kind, left| {
        right.cases(|right_kind, right| {
            let kinds = (left_kind, right_kind);
            if is_comparison(symbol) {
                Ok(compare(inference, symbol, kinds, &left.ty, &right.ty))
            } else {
                calculate(inference, symbol, kinds, &left.ty, &right.ty).map(Fact::from)
            }
        })
    })
}

fn compare(
    inference: &mut Inference,
    symbol: &str,
    kinds: (Kind, Kind),
    left: &Type,
    right: &Type,
) -> Fact {
    use Kind::*;
    match kinds {
        (Array, Array) | (Record, Record) => {
            inference.note_comparison(&left.or(right));
            Bool.into()
        }
        (Int | Float, Int | Float) => Bool.into(),
        _ if symbol == "!=" => Bool.into(),
        (Unit, Unit) => Fact::bool(symbol == "=="),
        // Values of different kinds are unequal, and neither comes before the other.
        (one, other) if one != other => Fact::bool(false),
        _ => Bool.into(),
    }
}

fn calculate(
    inference: &mut Inference,
    symbol: &str,
    kinds: (Kind, Kind),
    left: &Type,
    right: &Type,
) -> Inferred<Type> {
    use Kind::*;
    Ok(match (symbol, kinds) {
        (".." | "..=", (Int, Int | Unit) | (Unit, Int)) => Range.into(),
        (_, (Int, Int)) => Int.into(),
        ("+" | "-" | "*" | "/" | "%" | "**", (Int | Float, Int | Float)) => Float.into(),
        ("+", (Name | Text, _) | (_, Name | Text)) => Text.into(),
        ("+", (Array, Array)) => inference.array_of(left.item().or(&right.item()))?,
        ("+", (Record, Record)) => {
            let merged = records::merge(left, right);
            inference.check_type(&merged)?;
            merged
        }
        ("&" | "|" | "^", (Bool, Bool)) => Bool.into(),
        ("&" | "|" | "^" | "-", (Set, Set)) => Set.into(),
        _ => Type::NEVER,
    })
}

/// What a variable holds after `old += value` or the like. An array takes `value` as an item, or
/// appends it if it is an array.
pub fn update(inference: &mut Inference, symbol: &str, old: Type, value: &Fact) -> Inferred {
    Fact::from(old).cases(|kind, old| match (symbol, kind) {
        ("+", Kind::Array) => {
            let added = value.ty.without(Kind::Array).or(&value.ty.item());
            inference.array_of(old.ty.item().or(&added)).map(Fact::from)
        }
        _ => binary(inference, symbol, old, value),
    })
}

//! Strings. Compiled code can tell literals apart, but of any other it knows only the length.

use plylab_common::limits;

use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand, Stmt};
use crate::compile::lower::build::builder::Builder;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::Value;

/// At least the bytes that the log shows of a small value, and of an array, a set or a board.
const SHORT_LENGTH: i64 = 64;
const LONG_LENGTH: i64 = 5 * limits::SCRIPT_LOG_CHARACTERS as i64;

pub fn string_literal(builder: &mut Builder, text: &str) -> Value {
    Value::new(Kind::Name, &[Operand::Const(builder.pool.word_for(text))])
}

/// The string that shows `parts` one after another. Only its length matters: the interpreter
/// would stop a string that grows without end.
pub fn built_string(builder: &mut Builder, parts: &[Value]) -> Value {
    let mut total = FALSE;
    for part in parts {
        let length = builder.cases(part, |builder, part| {
            Ok(Value::int(match part.kind() {
                Some(Kind::Text) => part.word(0),
                Some(Kind::Name) => builder.op(Op::ShiftRight, &[part.word(0), Operand::Const(32)]),
                Some(
                    Kind::Array
                    | Kind::Record
                    | Kind::Error
                    | Kind::Set
                    | Kind::Board
                    | Kind::Grid
                    | Kind::Layer,
                ) => Operand::Const(LONG_LENGTH),
                _ => Operand::Const(SHORT_LENGTH),
            }))
        });
        total = builder.op(Op::Add, &[total, length.expect("measuring refuses nothing").word(0)]);
    }
    let cost = builder.op(Op::Add, &[total, total]);
    builder.code.write(Stmt::Spend(cost));
    Value::new(Kind::Text, &[total])
}

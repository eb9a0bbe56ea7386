//! The built-in functions, chosen by name and by the kind of the first argument.

use super::{
    array_functions, board, copies, layers, number_functions, numbers, records, sets, strings,
};
use crate::api::{self, Builtin, General, Read};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Input, Op, Operand, Operands, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::changed::Changed;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::Value;

/// A stepped range within this bound cannot overflow.
const SAFE_BOUND: i64 = 1 << 61;

/// Any built-in function that takes no closure. What it changes is a copy.
pub fn call_builtin(builder: &mut Builder, builtin: Builtin, arguments: &[Value]) -> Lowered {
    if arguments.iter().any(|argument| argument.ty.is_never()) {
        return Ok(builder.give_up());
    }
    builder.code.charge(fuel::NODE);
    let rest = arguments.get(1..).unwrap_or_default();
    match builtin {
        Builtin::General(function) => general(builder, function, arguments),
        Builtin::Numeric(function) => number_functions::numeric(builder, function, arguments),
        Builtin::Unary(place) => Ok(of_floats(builder, Op::unary(place), arguments)),
        Builtin::Binary(place) => Ok(of_floats(builder, Op::Binary(place as u8), arguments)),
        Builtin::Board(method) => {
            builder.expect(&arguments[0], Kind::Board);
            board::board_method(builder, method, rest)
        }
        Builtin::Set(method) => {
            let set = builder.expect(&arguments[0], Kind::Set);
            sets::set_method(builder, method, &set.words, rest)
        }
        Builtin::Layers(function) => layers::layer_function(builder, function, arguments),
        Builtin::Read(function) => builder.cases(&arguments[0], |builder, object| {
            read_collection(builder, function, &object, rest)
        }),
        Builtin::Change(function) => {
            let copy = copies::owned(builder, arguments[0].clone());
            Ok(change_collection(builder, function, copy, rest)?.result)
        }
        Builtin::Text(_) => builder.refuse(&format!("`{}` of", builtin.name()), &arguments[0]),
        Builtin::Each(_) | Builtin::Call => {
            unreachable!("a closure is lowered with its chain or call")
        }
    }
}

fn of_floats(builder: &mut Builder, op: Op, numbers: &[Value]) -> Value {
    let floats: Operands =
        numbers.iter().map(|number| numbers::to_float(builder, number)).collect();
    Value::float(builder.op(op, &floats))
}

fn general(builder: &mut Builder, function: General, arguments: &[Value]) -> Lowered {
    Ok(match function {
        General::GetSize => builder.size(),
        General::GetRows => Value::int(builder.rows()),
        General::GetColumns => Value::int(builder.columns()),
        General::GetColor => Value::bool(builder.op(Op::Input(Input::Colour), &[])),
        General::Term => {
            let (side, value) = arguments[1..].split_at(arguments.len() - 2);
            term_value(builder, &arguments[0], side.first(), &value[0])?
        }
        General::UpdateLog | General::Print | General::Debug => {
            let (judge, shown) = arguments.split_at(arguments.len() - 1);
            judge.iter().for_each(|judge| drop(builder.expect(judge, Kind::Judge)));
            strings::built_string(builder, shown);
            Value::unit()
        }
        General::Weights => unreachable!("only a constant is set to weights"),
        General::ToString => strings::built_string(builder, arguments),
        // Quoting lengthens a string at most sevenfold.
        General::ToDebug => strings::built_string(builder, &vec![arguments[0].clone(); 8]),
        General::TypeOf => {
            builder.cases(&arguments[0], |builder, value| type_of(builder, &value))?
        }
        General::Range => builder.cases(&arguments[0], |builder, from| {
            Ok(make_range(builder, &from, &arguments[1], arguments.get(2)))
        })?,
    })
}

fn read_collection(
    builder: &mut Builder,
    function: Read,
    object: &Value,
    arguments: &[Value],
) -> Lowered {
    Ok(match (object.kind(), function) {
        (Some(Kind::Array), _) => {
            array_functions::read_array(builder, function, object, arguments)?
        }
        (Some(Kind::Record), _) => records::read_record(builder, function, object, arguments)?,
        (Some(Kind::Set), _) => sets::read_set(builder, function, &object.words, arguments),
        (Some(Kind::Grid), Read::Len) => Value::int(builder.rows()),
        (Some(Kind::Row), Read::Len) => Value::int(builder.columns()),
        (Some(Kind::Layer), Read::Len) => Value::int(layers::units_of(builder, object)),
        (Some(Kind::Range), Read::Contains) => {
            let value = builder.uncaught(|builder| builder.int(&arguments[0]));
            let above = builder.op(Op::AtMost, &[object.word(0), value]);
            let below = builder.op(Op::Less, &[value, object.word(1)]);
            Value::bool(builder.op(Op::And, &[above, below]))
        }
        _ => builder.refuse(&format!("`{}` of", Builtin::Read(function).name()), object)?,
    })
}

/// One of the built-in functions that change an array or a record, which must be our own.
pub fn change_collection(
    builder: &mut Builder,
    function: api::Change,
    object: Value,
    arguments: &[Value],
) -> Lowered<Changed> {
    Changed::cases(builder, object, |builder, object| match object.kind() {
        Some(Kind::Array) => array_functions::change_array(builder, function, object, arguments),
        Some(Kind::Record) => records::change_record(builder, function, object, arguments),
        _ => Ok(Changed::new(Value::never(), builder.mismatch(&[&object]))),
    })
}

fn type_of(builder: &mut Builder, value: &Value) -> Lowered {
    let name = value.kind().and_then(Kind::type_name);
    let name = name.ok_or_else(|| builder.unsupported("the type of a range"))?;
    Ok(strings::string_literal(builder, name))
}

fn make_range(builder: &mut Builder, from: &Value, to: &Value, step: Option<&Value>) -> Value {
    use Kind::*;
    if let Some(step) = step.filter(|_| from.kind() == Some(Float)) {
        let [from, to, step] = [from, to, step].map(|bound| builder.expect(bound, Float).word(0));
        let next = builder.op(Op::FloatAdd, &[from, step]);
        let stands_still = builder.op(Op::FloatEqual, &[next, from]);
        builder.require(Op::Xor, &[stands_still, TRUE]);
        return Value::new(FloatSteps, &[from, to, step]);
    }
    let (from, to) = (builder.int(from), builder.int(to));
    let Some(step) = step else { return Value::new(Range, &[from, to, FALSE]) };
    let step = builder.int(step);
    builder.check(Op::Unequal, &[step, FALSE]);
    for bound in [from, to, step] {
        let raised = builder.op(Op::Add, &[bound, Operand::Const(SAFE_BOUND)]);
        builder.require(Op::Below, &[raised, Operand::Const(2 * SAFE_BOUND)]);
    }
    Value::new(Steps, &[from, to, step])
}

fn term_value(builder: &mut Builder, term: &Value, side: Option<&Value>, value: &Value) -> Lowered {
    use Kind::*;
    side.into_iter().for_each(|side| drop(builder.expect(side, Bool)));
    let off = builder
        .analysis
        .subject
        .switched_off
        .map(|off| strings::string_literal(builder, off).word(0));
    let is_off = builder.cases(term, |builder, term| match (term.kind(), off) {
        (Some(Name), Some(off)) => Ok(Value::bool(builder.op(Op::Equal, &[term.word(0), off]))),
        (Some(Name | Text), None) => Ok(Value::bool(FALSE)),
        (Some(Text), Some(_)) => Err(builder.unsupported("switching off a term with a built name")),
        _ => Ok(builder.fail()),
    })?;
    builder.cases(value, |builder, value| match value.kind() {
        // An integer's zero and a float's have the same bits.
        Some(kind @ (Int | Float)) => {
            Ok(Value::new(kind, &[builder.op(Op::Select, &[is_off.word(0), FALSE, value.word(0)])]))
        }
        _ => Ok(builder.fail()),
    })
}

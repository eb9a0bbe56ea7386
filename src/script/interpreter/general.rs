//! The functions of the call as a whole: its side, its terms and its log.

use rhai::{Dynamic, Engine};

use super::board::{self, Axis, Judge};
use super::call::Call;
use super::layers::Layer;
use super::native::{Native, failure};
use super::show::{quoted, show};
use crate::Number;
use crate::api::General;
use crate::layers::NOT_A_NUMBER;
use crate::weights::Declaration;

pub fn register_log(engine: &mut Engine) {
    engine.on_print(log).on_debug(|line, _, _| log(line));
}

pub fn register<'e>(engine: &'e mut Engine, name: &str, function: General) -> &'e mut Engine {
    use General::*;
    match function {
        GetSize => engine.register_fn(name, board::size),
        GetRows => engine.register_fn(name, || Axis::Rows.length()),
        GetColumns => engine.register_fn(name, || Axis::Columns.length()),
        GetColor => engine.register_fn(name, || match Call::with(|s| s.question.map(|q| q.side)) {
            Some(side) => Ok(side.is_top()),
            None => failure("a top-level constant cannot depend on `getColor()`".to_owned()),
        }),
        Term => engine
            .register_fn(name, |name: &str, value| term(name, None, &value))
            .register_fn(name, |name: &str, white, value| term(name, Some(white), &value)),
        UpdateLog => engine.register_fn(name, |_: Judge, value| log(&show(&value))),
        // Rhai hands what `print` and `debug` return to the log.
        Print | ToString => engine.register_fn(name, |value| show(&value)),
        Debug | ToDebug => engine.register_fn(name, |value| quoted(&value)),
        Weights => engine
            .register_fn(name, |shape| Declaration::new(shape, &0.into()).or_else(failure))
            .register_fn(name, |shape, spread| Declaration::new(shape, &spread).or_else(failure)),
        // Rhai's own.
        TypeOf | Range => engine,
    }
}

fn log(line: &str) {
    Call::with(|call| call.notes.iter_mut().for_each(|notes| notes.write(line)));
}

/// Records a term that favours `white`, or else the side being evaluated for.
fn term(name: &str, white: Option<bool>, value: &Dynamic) -> Native<Dynamic> {
    Call::with(|call| {
        let number = match (Number::of(value), call.switched_off.as_deref() == Some(name)) {
            (None, _) if value.is::<Layer>() => {
                return failure(format!("the term `{name:.80}` is a layer; {NOT_A_NUMBER}"));
            }
            (None, _) => return failure(format!("the term `{name:.80}` must be a number")),
            (Some(Number::Int(_)), true) => Number::Int(0),
            (Some(Number::Float(_)), true) => Number::Float(0.0),
            (Some(number), false) => number,
        };
        if let Some((notes, question)) = call.notes.as_mut().zip(call.question.as_ref()) {
            let is_opponents = white == Some(!question.side.is_top());
            notes.add(name, if is_opponents { -number.as_f64() } else { number.as_f64() });
        }
        Ok(number.into())
    })
}

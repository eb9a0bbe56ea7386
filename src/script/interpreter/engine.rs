//! Gives Rhai the script API, and nothing that reaches outside a call.

use rhai::Engine;
use rhai::packages::{BasicIteratorPackage, Package};

use super::{arrays, board, each, general, hooks, layers, numbers, strings, tables};
use crate::api::{Builtin, Field};
use crate::{Script, sandbox};

pub fn for_script(script: &Script) -> Engine {
    let mut engine = sandbox::bare_engine();
    engine.register_global_module(BasicIteratorPackage::new().as_shared_module());
    numbers::register_operators(&mut engine);
    arrays::register_operators(&mut engine);
    strings::register_operators(&mut engine);
    board::register_types(&mut engine);
    layers::register_type(&mut engine);
    general::register_log(&mut engine);
    tables::register(&mut engine);
    hooks::register(&mut engine, script);
    for builtin in Builtin::all() {
        register(&mut engine, builtin.name(), builtin);
        if builtin.is_getter() {
            register(&mut engine, &getter(builtin.name()), builtin);
        }
    }
    for (name, field) in Field::ALL {
        board::register_field(&mut engine, &getter(name), field);
    }
    engine
}

/// The function that Rhai calls for `object.name`.
fn getter(name: &str) -> String {
    format!("get${name}")
}

fn register(engine: &mut Engine, name: &str, builtin: Builtin) {
    match builtin {
        Builtin::Board(method) => board::register_method(engine, name, method),
        Builtin::Set(method) => board::register_set_method(engine, name, method),
        Builtin::Read(function) => {
            board::register_reader(engine, name, function);
            layers::register_reader(engine, name, function);
            strings::register_reader(engine, name, function);
            arrays::register_reader(engine, name, function)
        }
        Builtin::Change(function) => {
            tables::register_changer(engine, name, *builtin.takes().end());
            arrays::register_changer(engine, name, function)
        }
        Builtin::Each(method) => each::register(engine, name, method),
        Builtin::General(function) => general::register(engine, name, function),
        Builtin::Layers(function) => layers::register(engine, name, function),
        Builtin::Numeric(function) => numbers::register(engine, name, function),
        Builtin::Text(function) => strings::register(engine, name, function),
        Builtin::Unary(place) => numbers::register_unary(engine, name, place),
        Builtin::Binary(place) => numbers::register_binary(engine, name, place),
        // Rhai's own.
        Builtin::Call => engine,
    };
}

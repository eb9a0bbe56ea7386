//! Gives Rhai the script API, and nothing that reaches outside a call.

use rhai::Engine;
use rhai::packages::{BasicIteratorPackage, Package};

use super::{arrays, board, general, numbers, strings};
use crate::script::api::{self, Builtin, Field};
use crate::script::sandbox;

pub fn with_api() -> Engine {
    let mut engine = sandbox::bare_engine();
    engine.register_global_module(BasicIteratorPackage::new().as_shared_module());
    numbers::register_operators(&mut engine);
    arrays::register_operators(&mut engine);
    strings::register_operators(&mut engine);
    board::register_types(&mut engine);
    general::register_hooks(&mut engine);
    for builtin in Builtin::all() {
        let name = builtin.name();
        let getter = builtin.is_getter().then(|| getter(name));
        let uncapturable = builtin.owner().map(|_| format!("{}{name}", api::HIDDEN));
        for name in [name.to_owned()].into_iter().chain(getter).chain(uncapturable) {
            register(&mut engine, &name, builtin);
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
            strings::register_reader(engine, name, function);
            arrays::register_reader(engine, name, function)
        }
        Builtin::Change(function) => arrays::register_changer(engine, name, function),
        Builtin::General(function) => general::register(engine, name, function),
        Builtin::Numeric(function) => numbers::register(engine, name, function),
        Builtin::Text(function) => strings::register(engine, name, function),
        Builtin::Unary(place) => numbers::register_unary(engine, name, place),
        Builtin::Binary(place) => numbers::register_binary(engine, name, place),
    };
}

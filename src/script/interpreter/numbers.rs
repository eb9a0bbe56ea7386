//! The functions of numbers. Rhai builds the operators in.

use std::f64::consts;

use rhai::Engine;

use super::{Native, failure};
use crate::script::{api, maths};

pub fn register(engine: &mut Engine) {
    for (name, function) in maths::UNARY {
        of_either(engine, name, function);
    }
    for (name, function) in maths::BINARY {
        of_a_float_and_either(engine, name, function);
        engine.register_fn(name, move |x: i64, y: i64| function(x as f64, y as f64));
    }
    of_a_float_and_either(engine, "min", |x, y| if x < y { x } else { y });
    of_a_float_and_either(engine, "max", |x, y| if x > y { x } else { y });
    engine.register_fn("min", i64::min).register_fn("max", i64::max);
    engine.register_fn("+", |x: i64| x).register_fn("+", |x: f64| x);
    engine.register_fn("PI", || consts::PI).register_fn("E", || consts::E);
    engine.register_fn("abs", f64::abs).register_fn("abs", |x: i64| {
        x.checked_abs().map_or_else(|| failure(format!("negation overflow: abs({x})")), Ok)
    });
    engine.register_fn("sign", i64::signum).register_fn("sign", sign);
    engine.register_fn("to_int", |x: i64| x).register_fn("to_int", |x: f64| {
        maths::to_int(x).map_or_else(|| failure(format!("integer overflow: to_int({x:?})")), Ok)
    });
    of_either(engine, "to_float", |x| x);
    of_either(engine, "is_zero", |x| x == 0.0);
    of_either(engine, "is_nan", f64::is_nan);
    of_either(engine, "is_finite", f64::is_finite);
    of_either(engine, "is_infinite", f64::is_infinite);
    for (name, remainder) in [("is_even", 0), ("is_odd", 1)] {
        engine.register_fn(name, move |x: i64| x & 1 == remainder);
        engine.register_get(name, move |x: &mut i64| *x & 1 == remainder);
    }
}

fn sign(x: f64) -> Native<i64> {
    let order = x.partial_cmp(&0.0);
    order.map_or_else(|| failure("NaN has no sign".to_owned()), |order| Ok(order as i64))
}

/// Registers a function of a float, for integers too.
fn of_either<T: Clone + Send + Sync + 'static>(engine: &mut Engine, name: &str, of: fn(f64) -> T) {
    engine.register_fn(name, of).register_fn(name, move |x: i64| of(x as f64));
    if api::GETTERS.contains(&name) {
        engine.register_get(name, move |x: &mut f64| of(*x));
        engine.register_get(name, move |x: &mut i64| of(*x as f64));
    }
}

fn of_a_float_and_either(engine: &mut Engine, name: &str, of: fn(f64, f64) -> f64) {
    engine.register_fn(name, of);
    engine.register_fn(name, move |x: i64, y: f64| of(x as f64, y));
    engine.register_fn(name, move |x: f64, y: i64| of(x, y as f64));
}

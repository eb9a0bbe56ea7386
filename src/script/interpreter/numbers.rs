//! The functions of numbers. Rhai builds the operators in.

use std::f64::consts;

use rhai::{Dynamic, Engine, Variant};

use super::native::{Native, failure};
use crate::api::Numeric;
use crate::{Number, maths};

pub fn register_operators(engine: &mut Engine) {
    engine.register_fn("+", |x: i64| x).register_fn("+", |x: f64| x);
}

pub fn register<'e>(engine: &'e mut Engine, name: &str, function: Numeric) -> &'e mut Engine {
    use Numeric::*;
    match function {
        Abs => engine.register_fn(name, f64::abs).register_fn(name, |x: i64| {
            x.checked_abs().map_or_else(|| failure(format!("negation overflow: abs({x})")), Ok)
        }),
        Sign => engine.register_fn(name, i64::signum).register_fn(name, sign),
        Min => of_two(engine, name, |x, y| if x < y { x } else { y }).register_fn(name, i64::min),
        Max => of_two(engine, name, |x, y| if x > y { x } else { y }).register_fn(name, i64::max),
        Clamp => engine.register_fn(name, clamp),
        Int32 => engine
            .register_fn(name, |x: i64| i64::from(x as i32))
            .register_fn(name, |x: f64| i64::from(x as i32)),
        Float32 => engine
            .register_fn(name, |x: i64| f64::from(x as f32))
            .register_fn(name, |x: f64| f64::from(x as f32)),
        WrappingAdd => engine.register_fn(name, i64::wrapping_add),
        WrappingMul => engine.register_fn(name, i64::wrapping_mul),
        ToInt => engine.register_fn(name, |x: i64| x).register_fn(name, |x: f64| {
            maths::to_int(x).map_or_else(|| failure(format!("integer overflow: to_int({x:?})")), Ok)
        }),
        ToFloat => of_one(engine, name, |x| x),
        IsZero => of_one(engine, name, |x| x == 0.0),
        IsOdd => engine.register_fn(name, |x: i64| x & 1 == 1),
        IsEven => engine.register_fn(name, |x: i64| x & 1 == 0),
        IsNan => of_one(engine, name, f64::is_nan),
        IsFinite => of_one(engine, name, f64::is_finite),
        IsInfinite => of_one(engine, name, f64::is_infinite),
        Pi => engine.register_fn(name, || consts::PI),
        E => engine.register_fn(name, || consts::E),
    }
}

pub fn register_unary<'e>(engine: &'e mut Engine, name: &str, place: usize) -> &'e mut Engine {
    of_one(engine, name, maths::UNARY[place].1)
}

pub fn register_binary<'e>(engine: &'e mut Engine, name: &str, place: usize) -> &'e mut Engine {
    let of = maths::BINARY[place].1;
    of_two(engine, name, of).register_fn(name, move |x: i64, y: i64| of(x as f64, y as f64))
}

/// An integer if all three are, and else a float.
fn clamp(x: Dynamic, low: Dynamic, high: Dynamic) -> Native<Dynamic> {
    let [Some(x), Some(low), Some(high)] = [x, low, high].each_ref().map(Number::of) else {
        return failure("`clamp` takes three numbers".to_owned());
    };
    match (x, low, high) {
        (Number::Int(x), Number::Int(low), Number::Int(high)) if low <= high => {
            Ok(x.clamp(low, high).into())
        }
        (Number::Float(_), ..) | (_, Number::Float(_), _) | (.., Number::Float(_))
            if low.as_f64() <= high.as_f64() =>
        {
            Ok(x.as_f64().clamp(low.as_f64(), high.as_f64()).into())
        }
        _ => failure(format!("`clamp` needs its lower bound first, not {low} and then {high}")),
    }
}

fn sign(x: f64) -> Native<i64> {
    let order = x.partial_cmp(&0.0);
    order.map_or_else(|| failure("NaN has no sign".to_owned()), |order| Ok(order as i64))
}

/// Registers a function of a float, for an integer too.
fn of_one<'e, T: Variant + Clone>(
    engine: &'e mut Engine,
    name: &str,
    of: fn(f64) -> T,
) -> &'e mut Engine {
    engine.register_fn(name, of).register_fn(name, move |x: i64| of(x as f64))
}

/// Registers a function of two floats, either of which may be an integer.
fn of_two<'e>(engine: &'e mut Engine, name: &str, of: fn(f64, f64) -> f64) -> &'e mut Engine {
    engine.register_fn(name, of).register_fn(name, move |x: i64, y: f64| of(x as f64, y));
    engine.register_fn(name, move |x: f64, y: i64| of(x, y as f64))
}

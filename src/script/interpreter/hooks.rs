//! The meanings of the expressions that linking adds. They cost a script no operations.

use rhai::{Dynamic, Engine, EvalContext, Expression, NativeCallContext};

use super::call::Call;
use super::native::Native;
use super::tables;
use crate::link::Hook;
use crate::{Number, Script, maths, sandbox};

/// The right side of `**`.
#[derive(Clone)]
struct Exponent(Dynamic);

/// An infinity or NaN that is about to be compared. Rhai would divide the difference by the larger
/// side, and so call every such comparison false.
#[derive(Clone)]
struct NonFinite(f64);

pub fn register(engine: &mut Engine, script: &Script) {
    let script = script.clone();
    Hook::Body.register(engine, move |context, number| {
        let body = &script.program().bodies[literal(number)];
        // The stub's one statement, and the hook.
        sandbox::refund(2);
        Call::with(|call| call.trail.pass(body.at));
        context.eval_expression_tree(&Expression::from(&body.code))
    });
    Hook::Turn.register(engine, |_, added| {
        sandbox::refund(literal(added));
        Call::with(|call| call.trail.pass(added.position()));
        Ok(Dynamic::UNIT)
    });
    for (hook, levels) in [(Hook::Thawed, 1), (Hook::WhollyThawed, usize::MAX)] {
        hook.register(engine, move |context, input| {
            let mut value = evaluate(context, input)?;
            tables::thaw_levels(&mut value, levels).map(|()| value)
        });
    }
    Hook::Exponent
        .register(engine, |context, input| Ok(Dynamic::from(Exponent(evaluate(context, input)?))));
    engine.register_fn("**", power);
    Hook::Compared.register(engine, |context, input| {
        let value = evaluate(context, input)?;
        Ok(match value.as_float() {
            Ok(x) if !x.is_finite() => Dynamic::from(NonFinite(x)),
            _ => value,
        })
    });
    for (symbol, holds) in maths::COMPARISONS {
        // What is not a number is unequal to every float, and in no order with it, as NaN is.
        let number = |other: Dynamic| Number::of(&other).map_or(f64::NAN, Number::as_f64);
        let compare = move |x: f64, y: f64| {
            // Rhai counts an operation for a native call, and none for its own comparisons.
            sandbox::refund(1);
            holds(&x, &y)
        };
        engine
            .register_fn(symbol, move |x: NonFinite, y: NonFinite| compare(x.0, y.0))
            .register_fn(symbol, move |x: NonFinite, y: Dynamic| compare(x.0, number(y)))
            .register_fn(symbol, move |x: Dynamic, y: NonFinite| compare(number(x), y.0));
    }
}

fn literal(number: &Expression) -> usize {
    number.get_literal_value::<i64>().expect("linking wrote a number") as usize
}

fn evaluate(context: &mut EvalContext, input: &Expression) -> Native<Dynamic> {
    sandbox::refund(1);
    context.eval_expression_tree(input).map(Dynamic::flatten)
}

/// Rhai's power of floats is the system's, which rounds differently from one system to another.
fn power(context: NativeCallContext, base: Dynamic, exponent: Exponent) -> Native<Dynamic> {
    match Number::of(&base).zip(Number::of(&exponent.0)) {
        Some((Number::Int(_), Number::Int(_))) | None => {
            context.call_native_fn("**", (base, exponent.0))
        }
        Some((base, exponent)) => Ok(libm::pow(base.as_f64(), exponent.as_f64()).into()),
    }
}

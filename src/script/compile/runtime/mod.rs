//! What compiled code calls: the routines too long to inline.

mod arrays;
mod context;
mod digits;
mod layers;

use plylab_engine::board::{Position, Side};

pub use context::Context;
pub use digits::digits_code;

use super::heap::LayerWord;
use super::ir::{Op, Routine};
use crate::maths;

pub type RoutineCode = extern "C" fn(&mut Context, &Position, i64, i64, i64) -> i64;

/// Makes a [`RoutineCode`] of an expression that is `None` to give up.
macro_rules! routine {
    (|$context:pat_param, $position:pat_param, $a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {{
        extern "C" fn code(
            $context: &mut Context,
            $position: &Position,
            $a: i64,
            $b: i64,
            $c: i64,
        ) -> i64 {
            let result: Option<i64> = $body;
            result.unwrap_or(-1)
        }
        code
    }};
}

pub fn code_of(routine: Routine) -> RoutineCode {
    use Routine::*;
    match routine {
        Mobility => routine!(|cx, position, top, _, _| {
            Some(cx.rules.mobility(position, Side::from_top(top != 0)) as i64)
        }),
        Targets => routine!(|cx, position, top, _, _| {
            let side = Side::from_top(top != 0);
            cx.targets[side.index()] = cx.rules.targets(position, side);
            Some(cx.targets[side.index()].0[0] as i64)
        }),
        TargetsLimb => routine!(|cx, _, top, limb, _| {
            Some(cx.targets[Side::from_top(top != 0).index()].0[limb as usize] as i64)
        }),
        Weigh => routine!(|cx, _, a, to_read, _| Some(cx.heap().weigh(a, to_read != 0))),
        WeighGrid => routine!(|cx, _, a, levels, _| Some(cx.heap().weigh_grid(a, levels))),
        Extract => routine!(|cx, _, a, from, most| cx.extract(a, from, most)),
        Reserve => routine!(|cx, _, a, more, _| cx.reserve(a, more as usize)),
        Pad => routine!(|cx, _, a, length, item| cx.pad(a, length, item)),
        Append => routine!(|cx, _, a, b, _| cx.append(a, b)),
        Insert => routine!(|cx, _, a, at, item| cx.insert(a, at, item)),
        Remove => routine!(|cx, _, a, at, _| Some(cx.remove(a, at as usize))),
        Reverse => routine!(|cx, _, a, _, _| Some(cx.rearrange(a, <[i64]>::reverse))),
        Sort => routine!(|cx, _, a, _, _| cx.sort(a)),
        Dedup => routine!(|cx, position, a, _, _| cx.dedup(a, position)),
        Find => routine!(|cx, position, a, item, _| arrays::find(cx, position, a, item)),
        Equal => routine!(|cx, position, a, b, _| {
            arrays::equal_arrays(cx, position, a, b).map(i64::from)
        }),
        SumRows => routine!(|cx, position, a, b, c| cx.sum_rows(position, [a, b, c])),
        Dense => routine!(|cx, _, a, b, c| cx.dense([a, b, c])),
        LayerUnit => routine!(|cx, _, a, at, _| Some(cx.layer_unit(LayerWord(a), at as usize))),
        CheckBounds => routine!(|cx, _, a, at, _| cx.check(cx.has_item(a, at))),
        CheckEntry => routine!(|cx, _, level, at, _| {
            cx.check(cx.heap().level(level).and_then(|l| l.numbers.word(at as usize)).is_some())
        }),
    }
}

/// Is given two floats, and the place of a function of [`maths`].
pub type TapedCode = extern "C" fn(&mut Context, f64, f64, u64) -> i64;

/// The code that does an operation on floats, and writes it on the tape.
pub fn taped(op: Op) -> TapedCode {
    macro_rules! code {
        (|$place:pat_param| $op:expr) => {{
            extern "C" fn code(context: &mut Context, x: f64, y: f64, $place: u64) -> i64 {
                context.tape.apply($op, x, y)
            }
            code
        }};
        ($($plain:ident)+) => {
            match op {
                $(Op::$plain => code!(|_| Op::$plain),)+
                Op::Unary(_) => code!(|place| Op::Unary(place as u8)),
                Op::Binary(_) => code!(|place| Op::Binary(place as u8)),
                _ => unreachable!("{op:?} is not an operation on floats"),
            }
        };
    }
    code!(FloatAdd FloatSub FloatMul FloatDiv FloatRem FloatPower FloatNeg FloatAbs FloatSqrt
        FloatRound32 FloatEqual FloatLess FloatAtMost ToInt)
}

pub extern "C" fn power(base: i64, exponent: i64) -> i64 {
    Op::Power.apply(&[base, exponent]).unwrap_or(i64::MIN)
}

pub extern "C" fn float_power(x: f64, y: f64) -> f64 {
    libm::pow(x, y)
}

pub extern "C" fn float_rem(x: f64, y: f64) -> f64 {
    x % y
}

pub extern "C" fn unary(x: f64, index: usize) -> f64 {
    maths::UNARY[index].1(x)
}

pub extern "C" fn binary(x: f64, y: f64, index: usize) -> f64 {
    maths::BINARY[index].1(x, y)
}

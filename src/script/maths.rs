//! The one set of maths functions that both backends call. They come from `libm`, so that games
//! are the same on every system.

use std::f64::consts::LN_10;

type Unary = fn(f64) -> f64;
type Binary<T = f64> = fn(f64, f64) -> T;

/// Each with its derivative.
pub const UNARY: [(&str, Unary, Unary); 23] = [
    ("sqrt", f64::sqrt, |x| 0.5 / x.sqrt()),
    ("exp", libm::exp, libm::exp),
    ("ln", libm::log, f64::recip),
    ("log", libm::log10, |x| 1.0 / (x * LN_10)),
    ("sin", libm::sin, libm::cos),
    ("cos", libm::cos, |x| -libm::sin(x)),
    ("tan", libm::tan, |x| 1.0 + square(libm::tan(x))),
    ("asin", libm::asin, |x| 1.0 / (1.0 - x * x).sqrt()),
    ("acos", libm::acos, |x| -1.0 / (1.0 - x * x).sqrt()),
    ("atan", libm::atan, |x| 1.0 / (1.0 + x * x)),
    ("sinh", libm::sinh, libm::cosh),
    ("cosh", libm::cosh, libm::sinh),
    ("tanh", libm::tanh, |x| 1.0 - square(libm::tanh(x))),
    ("asinh", libm::asinh, |x| 1.0 / (x * x + 1.0).sqrt()),
    ("acosh", libm::acosh, |x| 1.0 / (x * x - 1.0).sqrt()),
    ("atanh", libm::atanh, |x| 1.0 / (1.0 - x * x)),
    ("floor", f64::floor, |_| 0.0),
    ("ceiling", f64::ceil, |_| 0.0),
    ("round", f64::round, |_| 0.0),
    ("int", f64::trunc, |_| 0.0),
    ("fraction", f64::fract, |_| 1.0),
    ("to_radians", f64::to_radians, |_| 1_f64.to_radians()),
    ("to_degrees", f64::to_degrees, |_| 1_f64.to_degrees()),
];

pub const UNARY_HELP: [&str; UNARY.len()] = [
    "`sqrt(x)`: The square root.",
    "`exp(x)`: The number e to the power `x`.",
    "`ln(x)`: The natural logarithm.",
    "`log(x)`: The logarithm to base 10.",
    "`sin(x)`: The sine of an angle in radians.",
    "`cos(x)`: The cosine of an angle in radians.",
    "`tan(x)`: The tangent of an angle in radians.",
    "`asin(x)`: The angle, in radians, whose sine is `x`.",
    "`acos(x)`: The angle, in radians, whose cosine is `x`.",
    "`atan(x)`: The angle, in radians, whose tangent is `x`.",
    "`sinh(x)`: The hyperbolic sine.",
    "`cosh(x)`: The hyperbolic cosine.",
    "`tanh(x)`: The hyperbolic tangent, which squeezes any number to between -1 and 1.",
    "`asinh(x)`: The inverse of `sinh`.",
    "`acosh(x)`: The inverse of `cosh`.",
    "`atanh(x)`: The inverse of `tanh`.",
    "`floor(x)`: Rounds down.",
    "`ceiling(x)`: Rounds up.",
    "`round(x)`: Rounds to the nearest whole number, and a half away from zero.",
    "`int(x)`: Rounds towards zero.",
    "`fraction(x)`: The part after the decimal point.",
    "`to_radians(x)`: An angle in degrees, as radians.",
    "`to_degrees(x)`: An angle in radians, as degrees.",
];

/// Each with its derivatives in its two arguments.
pub const BINARY: [(&str, Binary, Binary<[f64; 2]>); 3] = [
    ("log", log, |x, base| [1.0 / x, -log(x, base) / base].map(|slope| slope / libm::log(base))),
    ("atan", libm::atan2, |y, x| [x, -y].map(|slope| slope / (x * x + y * y))),
    ("hypot", libm::hypot, |x, y| [x, y].map(|side| side / libm::hypot(x, y))),
];

pub const BINARY_HELP: [&str; BINARY.len()] = [
    "`log(x, base)`: The logarithm to any base.",
    "`atan(y, x)`: The angle, in radians, from the x axis to a point.",
    "`hypot(x, y)`: The straight distance across `x` and down `y`.",
];

fn log(x: f64, base: f64) -> f64 {
    libm::log(x) / libm::log(base)
}

fn square(x: f64) -> f64 {
    x * x
}

/// The `==` of scripts on floats. As in Rhai, finite ones may differ by a relative epsilon.
pub fn nearly_equal(x: f64, y: f64) -> bool {
    let scale = if x * y == 0.0 { 1.0 } else { x.abs().max(y.abs()) };
    x == y || ((x - y) / scale).abs() <= f64::EPSILON
}

type Comparison = fn(&f64, &f64) -> bool;

/// Each comparison with its exact meaning, which it has if either side is an infinity or NaN.
pub const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", f64::eq),
    ("!=", f64::ne),
    ("<", f64::lt),
    ("<=", f64::le),
    (">", f64::gt),
    (">=", f64::ge),
];

pub fn is_comparison(symbol: &str) -> bool {
    COMPARISONS.iter().any(|comparison| comparison.0 == symbol)
}

/// Drops the fraction. As in Rhai, NaN gives 0 and only floats beyond every integer fail.
pub fn to_int(x: f64) -> Option<i64> {
    (x.is_nan() || x.abs() <= i64::MAX as f64).then_some(x as i64)
}

/// The place in a list of `length` items that `index` means, counting back from the end if it is
/// negative.
pub fn place(length: usize, index: i64) -> Option<usize> {
    let place = if index < 0 { index + length as i64 } else { index };
    usize::try_from(place).ok().filter(|&place| place < length)
}

/// As [`place`], but an index beyond either end stops there.
pub fn nearest_place(length: usize, index: i64) -> usize {
    place(length, index).unwrap_or(if index < 0 { 0 } else { length })
}

/// The order in which floats are sorted: by value, with every NaN last.
pub fn order(x: f64, y: f64) -> std::cmp::Ordering {
    x.partial_cmp(&y).unwrap_or_else(|| x.is_nan().cmp(&y.is_nan()))
}

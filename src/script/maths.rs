//! The one set of maths functions that both backends call. They come from `libm`, so that games
//! are the same on every system.

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

pub const UNARY: [(&str, Unary); 23] = [
    ("sqrt", f64::sqrt),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log", libm::log10),
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("floor", f64::floor),
    ("ceiling", f64::ceil),
    ("round", f64::round),
    ("int", f64::trunc),
    ("fraction", f64::fract),
    ("to_radians", f64::to_radians),
    ("to_degrees", f64::to_degrees),
];

pub const BINARY: [(&str, Binary); 3] = [
    ("log", |x, base| libm::log(x) / libm::log(base)),
    ("atan", libm::atan2),
    ("hypot", libm::hypot),
];

/// How far `x` is above `y`, on the scale by which Rhai compares floats with an epsilon.
pub fn excess(x: f64, y: f64) -> f64 {
    (x - y) / if x * y == 0.0 { 1.0 } else { x.abs().max(y.abs()) }
}

/// Rhai's `==` on floats.
pub fn nearly_equal(x: f64, y: f64) -> bool {
    excess(x, y).abs() <= f64::EPSILON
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

//! Every name that a script may use. Anything else is refused when the script is loaded.

use super::maths;

pub const EVALUATE: &str = "evaluatePosition";
pub const RATE_MOVE: &str = "rateMove";
pub const CONSTANTS: [&str; 3] = ["WIN", "LOSE", "Judge"];
/// Starts the names that the interpreter adds to a script for its own use.
pub const HIDDEN: &str = "plylab_";

/// A function's name and how many arguments it takes, a method's object being the first.
pub type Signature = (&'static str, usize);

/// The methods of the API's own types, which no function of a script can capture.
pub const METHODS: [(&str, &[Signature]); 3] = [
    (
        "Board",
        &[
            ("getSize", 1),
            ("getMovesWhite", 1),
            ("getPly", 1),
            ("men", 2),
            ("kings", 2),
            ("pieces", 2),
            ("vacant", 1),
            ("jumpers", 2),
            ("row", 2),
            ("column", 2),
            ("squares", 2),
            ("mobility", 2),
        ],
    ),
    ("Set", &[("len", 1), ("is_empty", 1), ("shift", 3), ("contains", 2)]),
    ("Judge", &[("updateLog", 2)]),
];

/// The functions that change the array or map that they are called on.
pub const CHANGING: [Signature; 13] = [
    ("push", 2),
    ("pop", 1),
    ("pad", 3),
    ("append", 2),
    ("insert", 3),
    ("remove", 2),
    ("shift", 1),
    ("clear", 1),
    ("truncate", 2),
    ("reverse", 1),
    ("sort", 1),
    ("set", 3),
    ("dedup", 1),
];

pub const LOGGING: [&str; 3] = ["updateLog", "print", "debug"];

const OTHERS: [Signature; 39] = [
    ("getSize", 0),
    ("getColor", 0),
    ("term", 2),
    ("term", 3),
    ("print", 1),
    ("debug", 1),
    ("type_of", 1),
    ("range", 2),
    ("range", 3),
    ("abs", 1),
    ("sign", 1),
    ("min", 2),
    ("max", 2),
    ("to_int", 1),
    ("to_float", 1),
    ("is_zero", 1),
    ("is_odd", 1),
    ("is_even", 1),
    ("is_nan", 1),
    ("is_finite", 1),
    ("is_infinite", 1),
    ("PI", 0),
    ("E", 0),
    ("get", 2),
    ("index_of", 2),
    ("extract", 2),
    ("extract", 3),
    ("keys", 1),
    ("values", 1),
    ("to_string", 1),
    ("to_debug", 1),
    ("to_upper", 1),
    ("to_lower", 1),
    ("starts_with", 2),
    ("ends_with", 2),
    ("sub_string", 3),
    ("split", 2),
    ("parse_int", 1),
    ("parse_float", 1),
];

/// The fields of the board, a piece, a square and a step.
pub const FIELDS: [&str; 9] =
    ["_board", "empty", "king", "white", "row", "col", "from", "to", "captures"];

/// Functions of one argument that Rhai also lets one write without brackets, as in `a.len`.
pub const GETTERS: [&str; 13] = [
    "len",
    "is_empty",
    "is_zero",
    "is_odd",
    "is_even",
    "is_nan",
    "is_finite",
    "is_infinite",
    "floor",
    "ceiling",
    "round",
    "int",
    "fraction",
];

pub fn functions() -> impl Iterator<Item = Signature> {
    let methods = METHODS.iter().flat_map(|(_, methods)| methods.iter().copied());
    let unary = maths::UNARY.iter().map(|&(name, _)| (name, 1));
    let binary = maths::BINARY.iter().map(|&(name, _)| (name, 2));
    methods.chain(CHANGING).chain(OTHERS).chain(unary).chain(binary)
}

pub fn is_changing(name: &str, arguments: usize) -> bool {
    CHANGING.contains(&(name, arguments))
}

/// Whether `name` with this many arguments is a method of the API's type `owner`.
pub fn is_method_of(owner: &str, name: &str, arguments: usize) -> bool {
    let mut methods = METHODS.iter().filter(|(of, _)| *of == owner).flat_map(|(_, list)| *list);
    methods.any(|&signature| signature == (name, arguments))
}

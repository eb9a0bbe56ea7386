//! The names that a script cannot take for its own.
//!
//! The rule of the language is that a script's own function or parameter comes before plylab's
//! function or player key of the same name. These are the only exceptions. Never add to them: the
//! rule is what lets plylab gain a function or a key without changing what any script means.

use crate::api::{Board, Builtin, General, Read, Set};

/// Functions that Rhai runs itself, and that a script can neither call as usual nor define.
pub const KEYWORDS: [&str; 7] =
    ["eval", "Fn", "call", "curry", "is_def_var", "is_def_fn", "is_shared"];

/// Functions that a script can call, but cannot define.
pub const FUNCTIONS: [&str; 3] = ["print", "debug", "type_of"];

/// A type of the API that has reserved methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    Board,
    Set,
    Judge,
}

/// A script may define a function with one of these names. Called as a method of this type, the
/// name still means the API's.
const METHODS: [(Receiver, Builtin); 17] = [
    (Receiver::Board, Builtin::Board(Board::GetSize)),
    (Receiver::Board, Builtin::Board(Board::GetMovesWhite)),
    (Receiver::Board, Builtin::Board(Board::GetPly)),
    (Receiver::Board, Builtin::Board(Board::Men)),
    (Receiver::Board, Builtin::Board(Board::Kings)),
    (Receiver::Board, Builtin::Board(Board::Pieces)),
    (Receiver::Board, Builtin::Board(Board::Vacant)),
    (Receiver::Board, Builtin::Board(Board::Jumpers)),
    (Receiver::Board, Builtin::Board(Board::Mobility)),
    (Receiver::Board, Builtin::Board(Board::Row)),
    (Receiver::Board, Builtin::Board(Board::Column)),
    (Receiver::Board, Builtin::Board(Board::Squares)),
    (Receiver::Set, Builtin::Set(Set::Shift)),
    (Receiver::Set, Builtin::Read(Read::Len)),
    (Receiver::Set, Builtin::Read(Read::IsEmpty)),
    (Receiver::Set, Builtin::Read(Read::Contains)),
    (Receiver::Judge, Builtin::General(General::UpdateLog)),
];

/// Player keys that keep their meaning even if the script has a parameter of the same name.
const KEYS: [&str; 11] = [
    "name",
    "depth",
    "nodes",
    "time",
    "timeout",
    "width",
    "algorithm",
    "quiescence",
    "shuffle",
    "trace",
    "without",
];

/// The type on which `method` is reserved, if there is one.
pub fn receiver(method: Builtin) -> Option<Receiver> {
    METHODS.iter().find(|reserved| reserved.1 == method).map(|reserved| reserved.0)
}

/// Whether a player key keeps its meaning for a script with a parameter of that name.
pub fn is_reserved_key(key: &str) -> bool {
    KEYS.contains(&key)
}

#[test]
fn the_manual_lists_exactly_the_reserved_names() {
    let page = include_str!("../../docs/scripts.md").replace('\r', "");
    let section = page.split("### Reserved names").nth(1).unwrap().split("\n#").next().unwrap();
    let rows = section.lines().filter_map(|row| row.strip_prefix("| `"));
    let listed = rows.flat_map(|row| row.split(" | ").next().unwrap().split('`').step_by(2));
    let listed: Vec<_> = listed.collect();
    let methods = METHODS.map(|method| method.1.name());
    assert_eq!(listed, [&KEYWORDS[..], &FUNCTIONS, &methods, &KEYS].concat());
}

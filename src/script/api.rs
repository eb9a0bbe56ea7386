//! Every name that a script may use. Anything else is refused when the script is loaded.
//!
//! Both backends match on [`Builtin`] and [`Field`] with no catch-all, so a name that is added
//! here does not build until each of them gives it a meaning. A script's own function of that
//! name will come first: see [`crate::reserved`].

use std::ops::RangeInclusive;

use plylab_engine::board::BoardSize;
use plylab_engine::games::Properties;

use super::maths;

pub const EVALUATE: &str = "evaluatePosition";
pub const RATE_MOVE: &str = "rateMove";
pub const CONSTANTS: [&str; 3] = ["WIN", "LOSE", "Judge"];
/// Starts the unique name of each of those, since a file may define its own.
pub const GIVEN: &str = "api#";

/// Those of every function and field.
pub fn names() -> impl Iterator<Item = &'static str> {
    Builtin::all().map(Builtin::name).chain(Field::ALL.map(|field| field.0))
}

/// The error that `getSize` gives on an oblong board.
pub fn no_one_size(size: BoardSize) -> String {
    format!(
        "`getSize` needs a square board, but this one is {size}: use `getRows` and `getColumns`"
    )
}

/// What a hint should name as the bounds of an index: calls that work on all of a game's boards.
pub fn board_bounds(game: &Properties) -> &'static str {
    if game.sizes.oblong {
        "`board.getRows()` or `board.getColumns()`"
    } else {
        "`board.getSize()`"
    }
}

/// Declares each group of functions as an enum, and [`Builtin`] as any one of them. After a name
/// come the arguments that it takes, a method's object being the first.
macro_rules! builtins {
    ($($(#[$doc:meta])* $group:ident {
        $($variant:ident = $name:literal ($fewest:literal $(..= $most:literal)?),)+
    })+) => {
        $($(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::enum_variant_names, reason = "each is named as scripts name it")]
        pub enum $group { $($variant,)+ })+

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin {
            $($group($group),)+
            /// A place in [`maths::UNARY`].
            Unary(usize),
            /// A place in [`maths::BINARY`].
            Binary(usize),
            /// `f.call(a)` and `call(f, a)`, or `x.call(f, a)`, which makes `x` the closure's `this`.
            Call,
        }

        impl Builtin {
            pub fn all() -> impl Iterator<Item = Self> {
                [$($(Self::$group($group::$variant),)+)+]
                    .into_iter()
                    .chain((0..maths::UNARY.len()).map(Self::Unary))
                    .chain((0..maths::BINARY.len()).map(Self::Binary))
                    .chain([Self::Call])
            }

            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$group($group::$variant) => $name,)+)+
                    Self::Unary(place) => maths::UNARY[place].0,
                    Self::Binary(place) => maths::BINARY[place].0,
                    Self::Call => "call",
                }
            }

            /// How many arguments it takes, a method's object being the first.
            pub fn takes(self) -> RangeInclusive<usize> {
                match self {
                    $($(Self::$group($group::$variant) => $fewest..=$fewest $(.max($most))?,)+)+
                    Self::Unary(_) => 1..=1,
                    Self::Binary(_) => 2..=2,
                    Self::Call => 1..=usize::MAX,
                }
            }
        }
    };
}

builtins! {
    /// The methods of the board.
    Board {
        GetSize = "getSize"(1),
        GetRows = "getRows"(1),
        GetColumns = "getColumns"(1),
        GetMovesWhite = "getMovesWhite"(1),
        GetPly = "getPly"(1),
        Men = "men"(2),
        Kings = "kings"(2),
        Pieces = "pieces"(2),
        Vacant = "vacant"(1),
        Jumpers = "jumpers"(2),
        Mobility = "mobility"(2),
        Targets = "targets"(2),
        Row = "row"(2),
        Column = "column"(2),
        Squares = "squares"(2),
        Block = "block"(5),
    }
    /// The methods that only a set of squares has.
    Set {
        Shift = "shift"(3),
        Turned = "turned"(1),
        Pattern = "pattern"(2..=5),
    }
    /// The functions that look into an array, a map, a set or a string.
    Read {
        Len = "len"(1),
        IsEmpty = "is_empty"(1),
        Contains = "contains"(2),
        Get = "get"(2),
        IndexOf = "index_of"(2),
        Extract = "extract"(2..=3),
        Keys = "keys"(1),
        Values = "values"(1),
        Sum = "sum"(1),
    }
    /// The functions that change the array or map that they are called on.
    Change {
        Push = "push"(2),
        Pop = "pop"(1),
        Pad = "pad"(3),
        Append = "append"(2),
        Insert = "insert"(3),
        Remove = "remove"(2),
        Shift = "shift"(1),
        Clear = "clear"(1),
        Truncate = "truncate"(2),
        Reverse = "reverse"(1),
        Sort = "sort"(1),
        Set = "set"(3),
        Dedup = "dedup"(1),
    }
    /// The methods of an array that take a closure.
    Each {
        Map = "map"(2),
        Filter = "filter"(2),
        Reduce = "reduce"(2..=3),
        Some = "some"(2),
        All = "all"(2),
        Find = "find"(2),
        ForEach = "for_each"(2),
        Sort = "sort"(2),
    }
    /// The functions of the call as a whole, or of any value.
    General {
        GetSize = "getSize"(0),
        GetRows = "getRows"(0),
        GetColumns = "getColumns"(0),
        GetColor = "getColor"(0),
        Term = "term"(2..=3),
        UpdateLog = "updateLog"(2),
        Print = "print"(1),
        Debug = "debug"(1),
        TypeOf = "type_of"(1),
        Range = "range"(2..=3),
        ToString = "to_string"(1),
        ToDebug = "to_debug"(1),
        Weights = "weights"(1..=2),
    }
    /// The functions of numbers, other than those of [`maths`].
    Numeric {
        Abs = "abs"(1),
        Sign = "sign"(1),
        Min = "min"(2),
        Max = "max"(2),
        Clamp = "clamp"(3),
        ToInt = "to_int"(1),
        ToFloat = "to_float"(1),
        IsZero = "is_zero"(1),
        IsOdd = "is_odd"(1),
        IsEven = "is_even"(1),
        IsNan = "is_nan"(1),
        IsFinite = "is_finite"(1),
        IsInfinite = "is_infinite"(1),
        Int32 = "int32"(1),
        Float32 = "float32"(1),
        WrappingAdd = "wrapping_add"(2),
        WrappingMul = "wrapping_mul"(2),
        Pi = "PI"(0),
        E = "E"(0),
    }
    /// The functions that only a string has.
    Text {
        ToUpper = "to_upper"(1),
        ToLower = "to_lower"(1),
        StartsWith = "starts_with"(2),
        EndsWith = "ends_with"(2),
        SubString = "sub_string"(3),
        Split = "split"(2),
        ParseInt = "parse_int"(1),
        ParseFloat = "parse_float"(1),
    }
}

impl Builtin {
    /// `arguments` counts a method's object.
    pub fn named(name: &str, arguments: usize) -> Option<Self> {
        Self::all().find(|builtin| builtin.name() == name && builtin.takes().contains(&arguments))
    }

    /// The function that `object.name` calls, as Rhai lets some be written without brackets.
    pub fn getter(name: &str) -> Option<Self> {
        Self::named(name, 1).filter(|builtin| builtin.is_getter())
    }

    pub fn is_getter(self) -> bool {
        use Numeric::*;
        match self {
            Self::Read(Read::Len | Read::IsEmpty)
            | Self::Numeric(IsZero | IsOdd | IsEven | IsNan | IsFinite | IsInfinite) => true,
            _ => ["floor", "ceiling", "round", "int", "fraction"].contains(&self.name()),
        }
    }

    pub fn changes_object(self) -> bool {
        matches!(self, Self::Change(_) | Self::Each(Each::Sort))
    }

    pub fn logs(self) -> bool {
        matches!(self, Self::General(General::UpdateLog | General::Print | General::Debug))
    }
}

/// One way in which a method calls its closure. The closure's parameters decide which.
#[derive(Clone, Copy, Debug)]
pub struct ClosureForm {
    pub parameters: usize,
    /// Whether the item is the closure's `this`, and not one of its parameters.
    pub binds_this: bool,
    pub example: &'static str,
}

impl Each {
    /// The most usual first.
    pub fn forms(self) -> &'static [ClosureForm] {
        const fn form(parameters: usize, binds_this: bool, example: &'static str) -> ClosureForm {
            ClosureForm { parameters, binds_this, example }
        }
        match self {
            Self::Map | Self::Filter | Self::Some | Self::All | Self::Find => {
                const {
                    &[
                        form(1, false, "|item| ..."),
                        form(2, false, "|item, index| ..."),
                        form(0, true, "|| this"),
                    ]
                }
            }
            Self::Reduce => {
                const {
                    &[
                        form(2, false, "|total, item| ..."),
                        form(3, false, "|total, item, index| ..."),
                        form(1, true, "|total| total + this"),
                    ]
                }
            }
            Self::ForEach => {
                const { &[form(0, true, "|| this += 1"), form(1, true, "|index| this += index")] }
            }
            Self::Sort => const { &[form(2, false, "|a, b| a < b")] },
        }
    }
}

/// A field of the board, a piece, a square or a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Grid,
    Empty,
    King,
    White,
    Row,
    Col,
    Number,
    From,
    To,
    Captures,
}

impl Field {
    pub const ALL: [(&str, Self); 10] = [
        ("_board", Self::Grid),
        ("empty", Self::Empty),
        ("king", Self::King),
        ("white", Self::White),
        ("row", Self::Row),
        ("col", Self::Col),
        ("number", Self::Number),
        ("from", Self::From),
        ("to", Self::To),
        ("captures", Self::Captures),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|field| field.0 == name).map(|field| field.1)
    }
}

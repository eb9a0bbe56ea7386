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
pub const CONSTANTS_HELP: [&str; CONSTANTS.len()] = [
    "`WIN`: The highest value that a script can give.",
    "`LOSE`: The lowest value that a script can give.",
    "`Judge`: Has the method `updateLog`, which writes to the log.",
];
/// Starts the unique name of each of those, since a file may define its own.
pub const GIVEN: &str = "api#";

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
/// come the arguments that it takes, a method's object being the first. Its comment, of one line,
/// is what the editor shows: see [`crate::completions`].
macro_rules! builtins {
    ($($(#[$doc:meta])* $group:ident {
        $(#[doc = $help:literal] $variant:ident = $name:literal ($fewest:literal $(..= $most:literal)?),)+
    })+) => {
        $($(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::enum_variant_names, reason = "each is named as scripts name it")]
        pub enum $group { $(#[doc = $help] $variant,)+ })+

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

            /// How it is written, in backticks, and after a colon what it does.
            pub fn help(self) -> &'static str {
                match self {
                    $($(Self::$group($group::$variant) => $help,)+)+
                    Self::Unary(place) => maths::UNARY_HELP[place],
                    Self::Binary(place) => maths::BINARY_HELP[place],
                    Self::Call => "`f.call(x)`: Calls a closure.",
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
        /// `board.getSize()`: The number of squares along a side of the board.
        GetSize = "getSize"(1),
        /// `board.getRows()`: The number of rows.
        GetRows = "getRows"(1),
        /// `board.getColumns()`: The number of columns.
        GetColumns = "getColumns"(1),
        /// `board.getMovesWhite()`: Whether the top side moves next.
        GetMovesWhite = "getMovesWhite"(1),
        /// `board.getPly()`: The plies played since the game's starting position.
        GetPly = "getPly"(1),
        /// `board.men(white)`: The squares of a side's men. `true` is the top side.
        Men = "men"(2),
        /// `board.kings(white)`: The squares of a side's kings. `true` is the top side.
        Kings = "kings"(2),
        /// `board.pieces(white)`: The squares of a side's men and kings. `true` is the top side.
        Pieces = "pieces"(2),
        /// `board.vacant()`: The empty playable squares.
        Vacant = "vacant"(1),
        /// `board.jumpers(white)`: The squares of a side's pieces that could capture now.
        Jumpers = "jumpers"(2),
        /// `board.mobility(white)`: How many legal moves a side would have if it were to move.
        Mobility = "mobility"(2),
        /// `board.targets(white)`: The squares on which a side's legal moves would end.
        Targets = "targets"(2),
        /// `board.row(i)`: The playable squares of a row. Row 0 is at the top.
        Row = "row"(2),
        /// `board.column(j)`: The playable squares of a column. Column 0 is on the left.
        Column = "column"(2),
        /// `board.squares(numbers)`: The squares whose numbers are in an array, such as `[1, 3]`.
        Squares = "squares"(2),
        /// `board.block(row, col, rows, cols)`: A rectangle's playable squares, from its top left.
        Block = "block"(5),
    }
    /// The methods that only a set of squares has.
    Set {
        /// `squares.shift(rows, cols)`: Each square moved down and right, if it stays playable.
        Shift = "shift"(3),
        /// `squares.turned()`: The squares after the board is turned half a circle.
        Turned = "turned"(1),
        /// `squares.pattern(a)`: Which of these squares are in `a`, as an index for a table.
        Pattern = "pattern"(2..=5),
    }
    /// The functions that look into an array, a map, a set or a string.
    Read {
        /// `squares.len()`: How many squares, items, fields, units or characters there are.
        Len = "len"(1),
        /// `squares.is_empty()`: Whether a set, an array, a map or a string has nothing in it.
        IsEmpty = "is_empty"(1),
        /// `squares.contains(x)`: Whether a set, an array, a map or a string has `x` in it.
        Contains = "contains"(2),
        /// `list.get(index)`: An item, or a map's field. It is `()` if there is none.
        Get = "get"(2),
        /// `list.index_of(x)`: The index of the first item that equals `x`, or -1.
        IndexOf = "index_of"(2),
        /// `list.extract(start, length)`: A copy of a part of the array.
        Extract = "extract"(2..=3),
        /// `record.keys()`: The names of a map's fields, as an array.
        Keys = "keys"(1),
        /// `record.values()`: The values of a map's fields, as an array.
        Values = "values"(1),
        /// `list.sum()`: The total of an array of numbers.
        Sum = "sum"(1),
    }
    /// The functions that change the array or map that they are called on.
    Change {
        /// `list.push(x)`: Adds an item at the end.
        Push = "push"(2),
        /// `list.pop()`: Removes the last item, and gives it.
        Pop = "pop"(1),
        /// `list.pad(length, x)`: Adds copies of `x` until the array is this long.
        Pad = "pad"(3),
        /// `list.append(other)`: Adds another array's items at the end.
        Append = "append"(2),
        /// `list.insert(index, x)`: Adds an item before the one at `index`.
        Insert = "insert"(3),
        /// `list.remove(index)`: Removes an item, or a map's field, and gives it.
        Remove = "remove"(2),
        /// `list.shift()`: Removes the first item, and gives it.
        Shift = "shift"(1),
        /// `list.clear()`: Removes everything from an array or a map.
        Clear = "clear"(1),
        /// `list.truncate(length)`: Keeps only the first `length` items.
        Truncate = "truncate"(2),
        /// `list.reverse()`: Puts the items in the opposite order.
        Reverse = "reverse"(1),
        /// `list.sort()`: Puts the items in order, the smallest first.
        Sort = "sort"(1),
        /// `list.set(index, x)`: Replaces an item, or sets a map's field.
        Set = "set"(3),
        /// `list.dedup()`: Removes each item that equals the one before it.
        Dedup = "dedup"(1),
    }
    /// The methods of an array that take a closure.
    Each {
        /// `list.map(|item| ...)`: A new array of what the closure gives for each item.
        Map = "map"(2),
        /// `list.filter(|item| ...)`: A new array of the items that pass a test.
        Filter = "filter"(2),
        /// `list.reduce(|total, item| ..., start)`: Combines the items into one value.
        Reduce = "reduce"(2..=3),
        /// `list.some(|item| ...)`: Whether any item passes a test.
        Some = "some"(2),
        /// `list.all(|item| ...)`: Whether every item passes a test.
        All = "all"(2),
        /// `list.find(|item| ...)`: The first item that passes a test, or `()`.
        Find = "find"(2),
        /// `list.for_each(|| ...)`: Runs the closure with each item as `this`, which it may change.
        ForEach = "for_each"(2),
        /// `list.sort(|a, b| ...)`: Sorts by a closure that says whether `a` comes before `b`.
        Sort = "sort"(2),
    }
    /// The functions of the call as a whole, or of any value.
    General {
        /// `getSize()`: The number of squares along a side. It works in a constant too.
        GetSize = "getSize"(0),
        /// `getRows()`: The number of rows. It works in a constant too.
        GetRows = "getRows"(0),
        /// `getColumns()`: The number of columns. It works in a constant too.
        GetColumns = "getColumns"(0),
        /// `getColor()`: The side that the position is judged for. `true` is the top side.
        GetColor = "getColor"(0),
        /// `term(name, value)`: Gives `value`, and shows it as a named part of the score.
        Term = "term"(2..=3),
        /// `Judge.updateLog(text)`: Writes to the log.
        UpdateLog = "updateLog"(2),
        /// `print(x)`: Writes to the log.
        Print = "print"(1),
        /// `debug(x)`: Writes to the log, with quotes around a string.
        Debug = "debug"(1),
        /// `type_of(x)`: The name of a value's type.
        TypeOf = "type_of"(1),
        /// `range(from, to, step)`: The numbers for a `for` loop, stopping before `to`.
        Range = "range"(2..=3),
        /// `x.to_string()`: A value as text.
        ToString = "to_string"(1),
        /// `x.to_debug()`: A value as text, with quotes around a string.
        ToDebug = "to_debug"(1),
        /// `weights(shape)`: A table of floats for training to learn, such as `weights([9, 81])`.
        Weights = "weights"(1..=2),
    }
    /// The functions that make a network's layers.
    Layers {
        /// `sum_rows(sets, table, bias)`: A layer that adds up a table's row for each square held.
        SumRows = "sum_rows"(2..=3),
        /// `layer.dense(table, bias)`: A layer with a weighted sum of these units for each row.
        Dense = "dense"(2..=3),
        /// `layer.clipped()`: The layer with each unit kept between 0 and 1.
        Clipped = "clipped"(1),
    }
    /// The functions of numbers, other than those of [`maths`].
    Numeric {
        /// `abs(x)`: A number without its sign.
        Abs = "abs"(1),
        /// `sign(x)`: -1, 0 or 1, for a number below, at or above zero.
        Sign = "sign"(1),
        /// `min(a, b)`: The smaller of two numbers.
        Min = "min"(2),
        /// `max(a, b)`: The larger of two numbers.
        Max = "max"(2),
        /// `clamp(x, low, high)`: The number from `low` to `high` that is nearest to `x`.
        Clamp = "clamp"(3),
        /// `x.to_int()`: A number as an integer, without its fraction.
        ToInt = "to_int"(1),
        /// `x.to_float()`: A number as a float.
        ToFloat = "to_float"(1),
        /// `x.is_zero()`: Whether a number is 0.
        IsZero = "is_zero"(1),
        /// `x.is_odd()`: Whether an integer is odd.
        IsOdd = "is_odd"(1),
        /// `x.is_even()`: Whether an integer is even.
        IsEven = "is_even"(1),
        /// `x.is_nan()`: Whether a float is not a number, as `sqrt(-1)` is not.
        IsNan = "is_nan"(1),
        /// `x.is_finite()`: Whether a float is neither infinite nor NaN.
        IsFinite = "is_finite"(1),
        /// `x.is_infinite()`: Whether a float is infinite.
        IsInfinite = "is_infinite"(1),
        /// `int32(x)`: What Java's cast to `int` gives.
        Int32 = "int32"(1),
        /// `float32(x)`: What Java's cast to `float` gives.
        Float32 = "float32"(1),
        /// `wrapping_add(a, b)`: The low 64 bits of a sum, with no error on overflow.
        WrappingAdd = "wrapping_add"(2),
        /// `wrapping_mul(a, b)`: The low 64 bits of a product, with no error on overflow.
        WrappingMul = "wrapping_mul"(2),
        /// `PI()`: 3.14159..., half a turn in radians.
        Pi = "PI"(0),
        /// `E()`: 2.71828..., the base of natural logarithms.
        E = "E"(0),
    }
    /// The functions that only a string has.
    Text {
        /// `text.to_upper()`: The string in capitals.
        ToUpper = "to_upper"(1),
        /// `text.to_lower()`: The string in small letters.
        ToLower = "to_lower"(1),
        /// `text.starts_with(part)`: Whether the string starts with `part`.
        StartsWith = "starts_with"(2),
        /// `text.ends_with(part)`: Whether the string ends with `part`.
        EndsWith = "ends_with"(2),
        /// `text.sub_string(start, length)`: A part of the string.
        SubString = "sub_string"(3),
        /// `text.split(separator)`: The parts between the separators, as an array.
        Split = "split"(2),
        /// `text.parse_int()`: The integer that the string spells.
        ParseInt = "parse_int"(1),
        /// `text.parse_float()`: The float that the string spells.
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

    /// As [`Builtin::help`].
    pub fn help(self) -> &'static str {
        match self {
            Self::Grid => "`board._board`: The pieces, as `[row][col]`. `[0][0]` is top left.",
            Self::Empty => "`piece.empty`: Whether nothing stands on the square.",
            Self::King => "`piece.king`: Whether the piece is a king.",
            Self::White => {
                "`piece.white`: Whether the piece is the top side's. Test `empty` first."
            }
            Self::Row => "`square.row`: The square's row. Row 0 is at the top.",
            Self::Col => "`square.col`: The square's column. Column 0 is on the left.",
            Self::Number => "`square.number`: The square's number, as moves are written.",
            Self::From => "`step.from`: In `rateMove`, the square that the move starts on.",
            Self::To => "`step.to`: In `rateMove`, the square that the move ends on.",
            Self::Captures => "`step.captures`: In `rateMove`, how many pieces the move takes.",
        }
    }
}

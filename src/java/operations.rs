//! Java's operators, and the operations that need no body.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    UnsignedShift,
}

impl Operator {
    #[rustfmt::skip]
    pub const SYMBOLS: [(Self, &str); 11] = [
        (Self::Add, "+"), (Self::Subtract, "-"), (Self::Multiply, "*"), (Self::Divide, "/"),
        (Self::Remainder, "%"), (Self::And, "&"), (Self::Or, "|"), (Self::Xor, "^"),
        (Self::ShiftLeft, "<<"), (Self::ShiftRight, ">>"), (Self::UnsignedShift, ">>>"),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self as usize].1
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::UnsignedShift)
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    #[rustfmt::skip]
    pub const SYMBOLS: [(Self, &str); 6] = [
        (Self::Equal, "=="), (Self::Unequal, "!="), (Self::Less, "<"), (Self::AtMost, "<="),
        (Self::Greater, ">"), (Self::AtLeast, ">="),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self as usize].1
    }

    /// What holds between integers when this does not.
    pub fn opposite(self) -> Self {
        use Comparison::*;
        [Unequal, Equal, AtLeast, Greater, AtMost, Less][self as usize]
    }

    /// The same with its operands exchanged.
    pub fn reversed(self) -> Self {
        use Comparison::*;
        [Equal, Unequal, Greater, AtLeast, Less, AtMost][self as usize]
    }
}

/// What Rhai or plylab's API does directly. A method's object is its first part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Native {
    Colour,
    Size,
    MovesWhite,
    Grid,
    /// A field of a piece.
    Piece(&'static str),
    Log(&'static str),
    Abs,
    Min,
    Max,
    Power,
    /// A function of floats, by its name in Rhai.
    Maths(&'static str),
    Length,
    IsEmpty,
    Contains,
    IndexOf,
    Push,
    Insert,
    Remove,
    Clear,
    Sort,
    Reverse,
}

impl Native {
    /// Its name in Rhai.
    pub fn name(self) -> &'static str {
        match self {
            Self::Piece(name) | Self::Log(name) | Self::Maths(name) => name,
            Self::Colour => "getColor",
            Self::Size => "getSize",
            Self::MovesWhite => "getMovesWhite",
            Self::Grid => "_board",
            Self::Abs => "abs",
            Self::Min => "min",
            Self::Max => "max",
            Self::Power => "**",
            Self::Length => "len",
            Self::IsEmpty => "is_empty",
            Self::Contains => "contains",
            Self::IndexOf => "index_of",
            Self::Push => "push",
            Self::Insert => "insert",
            Self::Remove => "remove",
            Self::Clear => "clear",
            Self::Sort => "sort",
            Self::Reverse => "reverse",
        }
    }

    pub fn changes_list(self) -> bool {
        use Native::*;
        matches!(self, Push | Insert | Remove | Clear | Sort | Reverse)
    }

    pub fn is_of_list(self) -> bool {
        use Native::*;
        self.changes_list() || matches!(self, Length | IsEmpty | Contains | IndexOf)
    }
}

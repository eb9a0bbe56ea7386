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
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[rustfmt::skip]
    pub const SYMBOLS: [(Self, &str); 6] = [
        (Self::Equal, "=="), (Self::NotEqual, "!="), (Self::Less, "<"),
        (Self::LessOrEqual, "<="), (Self::Greater, ">"), (Self::GreaterOrEqual, ">="),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS[self as usize].1
    }

    /// The comparison that holds between two integers when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    /// The same comparison with its operands exchanged: `a < b` is `b > a`.
    pub fn swapped(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }
}

/// A function that Rhai or plylab's API provides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Builtin {
    Colour,
    /// A side of the board, by the name of its function in Rhai.
    Dimension(&'static str),
    /// A function that writes to the log, by its name in Rhai.
    Log(&'static str),
    Abs,
    Min,
    Max,
    Power,
    /// A function of floats, by its name in Rhai.
    Maths(&'static str),
}

impl Builtin {
    /// Its name in Rhai.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dimension(name) | Self::Log(name) | Self::Maths(name) => name,
            Self::Colour => "getColor",
            Self::Abs => "abs",
            Self::Min => "min",
            Self::Max => "max",
            Self::Power => "**",
        }
    }
}

/// A method or a property that Rhai or plylab's API provides, of a board, a piece or a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// A side of the board, by the name of its method in Rhai.
    Dimension(&'static str),
    MovesWhite,
    Mobility,
    /// The targets in one row, as a bit for each column.
    TargetsInRow,
    Grid,
    /// A field of a piece.
    Piece(&'static str),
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

impl Method {
    /// Its name in Rhai.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dimension(name) | Self::Piece(name) => name,
            Self::Mobility => "mobility",
            Self::TargetsInRow => "targets",
            Self::MovesWhite => "getMovesWhite",
            Self::Grid => "_board",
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

    /// Whether its object is a board or a piece, and not an array or a list.
    pub fn is_of_board(self) -> bool {
        matches!(
            self,
            Self::Dimension(_)
                | Self::MovesWhite
                | Self::Mobility
                | Self::TargetsInRow
                | Self::Grid
                | Self::Piece(_)
        )
    }

    pub fn changes_list(self) -> bool {
        matches!(
            self,
            Self::Push | Self::Insert | Self::Remove | Self::Clear | Self::Sort | Self::Reverse
        )
    }
}

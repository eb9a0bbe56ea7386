//! Functions in plain Rhai that end a port which needs them.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    NotNegative,
    NotNull,
    NewArray,
    AddToPool,
    FloatOrder,
    Power,
    ToLong,
    UnsignedShift,
    LongDivide,
    LongRemainder,
    Letter,
    TargetsInRow,
    ScaledTerm,
}

/// Their definitions, in the same order and a blank line apart.
const DEFINITIONS: &str = include_str!("helpers.rhai");

impl Helper {
    #[rustfmt::skip]
    pub const ALL: [Self; 13] = [
        Self::NotNegative, Self::NotNull, Self::NewArray, Self::AddToPool, Self::FloatOrder,
        Self::Power, Self::ToLong, Self::UnsignedShift, Self::LongDivide, Self::LongRemainder,
        Self::Letter, Self::TargetsInRow, Self::ScaledTerm,
    ];

    pub fn definition(self) -> &'static str {
        DEFINITIONS.split("\n\n").nth(self as usize).expect("each is defined").trim_end()
    }

    pub fn name(self) -> &'static str {
        let signature = self.definition().lines().find_map(|line| line.strip_prefix("fn "));
        signature.and_then(|signature| signature.split('(').next()).expect("each is a function")
    }
}

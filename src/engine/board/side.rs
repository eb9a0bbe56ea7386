use plylab_common::text::choices;

choices! {
    /// A player, named by its end of the board. Each game says which is White, and which moves first.
    #[repr(u8)]
    pub enum Side {
        Top = "top",
        Bottom = "bottom",
    }
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Top, Side::Bottom];

    #[inline(always)]
    pub fn from_top(top: bool) -> Self {
        if top { Self::Top } else { Self::Bottom }
    }

    #[inline(always)]
    pub fn is_top(self) -> bool {
        self == Self::Top
    }

    #[inline(always)]
    pub fn other(self) -> Self {
        Self::from_top(!self.is_top())
    }

    /// This side's place in a `[top, bottom]` array.
    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }
}

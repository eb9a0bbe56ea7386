/// A square, as its bit in a bitboard: `row * stride + col`, so bit order is reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    #[inline(always)]
    pub const fn from_bit(bit: u32) -> Self {
        Self(bit as u8)
    }

    #[inline(always)]
    pub fn bit(self) -> u32 {
        self.0.into()
    }
}

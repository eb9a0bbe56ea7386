//! A set of squares wide enough for any board.

use std::array;
use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::{Square, Word};

/// Least significant limb first. Its set operations are those of [`Word`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Squares(pub [u64; 4]);

impl Squares {
    /// The limb at `index`, with zeros beyond both ends.
    #[inline(always)]
    fn limb(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

/// A limb at a time. The derived hash would go through their bytes, which is slower.
impl Hash for Squares {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for limb in self.0 {
            hasher.write_u64(limb);
        }
    }
}

impl Word for Squares {
    const EMPTY: Self = Self([0; 4]);

    #[inline(always)]
    fn of(square: Square) -> Self {
        let (limb, bit) = (square.bit() as usize / 64, square.bit() % 64);
        Self(array::from_fn(|i| u64::from(i == limb) << bit))
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|limb| limb.count_ones()).sum()
    }

    #[inline(always)]
    fn first(self) -> Square {
        let limb = self.0.iter().position(|&limb| limb != 0).unwrap_or(0);
        Square::from_bit(64 * limb as u32 + self.0[limb].trailing_zeros())
    }

    #[inline(always)]
    fn without_first(mut self) -> Self {
        if let Some(limb) = self.0.iter_mut().find(|limb| **limb != 0) {
            *limb &= *limb - 1;
        }
        self
    }

    #[inline(always)]
    fn narrow(squares: Squares) -> Self {
        squares
    }

    #[inline(always)]
    fn store(self, squares: &mut Squares) {
        *squares = self;
    }

    #[inline(always)]
    fn limbs(self) -> impl Iterator<Item = u64> {
        self.0.into_iter()
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }
}

macro_rules! limb_by_limb {
    ($operator:ident, $method:ident) => {
        impl $operator for Squares {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    };
}

limb_by_limb!(BitAnd, bitand);
limb_by_limb!(BitOr, bitor);
limb_by_limb!(BitXor, bitxor);

impl Not for Squares {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

#[inline(always)]
fn joined(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

#[expect(clippy::suspicious_arithmetic_impl, reason = "a shift carries between limbs")]
impl Shl<u32> for Squares {
    type Output = Self;

    #[inline(always)]
    fn shl(mut self, bits: u32) -> Self {
        // Moves shift by less than a limb, and skip this.
        if bits >= 64 {
            self = Self(array::from_fn(|i| self.limb(i.wrapping_sub(bits as usize / 64))));
        }
        let shifted = |i: usize| joined(self.0[i], self.limb(i.wrapping_sub(1))) << (bits % 64);
        Self(array::from_fn(|i| (shifted(i) >> 64) as u64))
    }
}

#[expect(clippy::suspicious_arithmetic_impl, reason = "a shift carries between limbs")]
impl Shr<u32> for Squares {
    type Output = Self;

    #[inline(always)]
    fn shr(mut self, bits: u32) -> Self {
        if bits >= 64 {
            self = Self(array::from_fn(|i| self.limb(i + bits as usize / 64)));
        }
        Self(array::from_fn(|i| (joined(self.limb(i + 1), self.0[i]) >> (bits % 64)) as u64))
    }
}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn shifts_move_each_square(limbs: [u64; 4], by in 0..300_u32) {
            let set = Squares(limbs);
            let bits = || set.squares().map(Square::bit);
            let later = bits().map(|bit| bit + by).filter(|&bit| bit < 256);
            let earlier = bits().filter_map(|bit| bit.checked_sub(by));
            prop_assert_eq!(set << by, later.map(Square::from_bit).collect());
            prop_assert_eq!(set >> by, earlier.map(Square::from_bit).collect());
        }
    }
}

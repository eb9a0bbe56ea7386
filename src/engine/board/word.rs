//! The machine word that a bitboard is held in, so that small boards do not pay for large ones.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::panic::RefUnwindSafe;

use super::{Square, Squares};

pub trait Word:
    Copy
    + Eq
    + Debug
    + Send
    + Sync
    + RefUnwindSafe
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const EMPTY: Self;

    fn of(square: Square) -> Self;
    fn count(self) -> u32;
    /// The first square in reading order. The word must not be empty.
    fn first(self) -> Square;
    fn without_first(self) -> Self;
    /// The low bits of `squares`.
    fn narrow(squares: Squares) -> Self;
    /// Overwrites the low bits of `squares`.
    fn store(self, squares: &mut Squares);
    /// Its 64-bit parts, the least significant first.
    fn limbs(self) -> impl Iterator<Item = u64>;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn contains(self, square: Square) -> bool {
        !(self & Self::of(square)).is_empty()
    }

    /// Every bit moved up by `bits`, or down if that is negative.
    #[inline(always)]
    fn shifted(self, bits: i32) -> Self {
        if bits >= 0 { self << bits.unsigned_abs() } else { self >> bits.unsigned_abs() }
    }

    /// This word if `keep`, else nothing; without a branch.
    #[inline(always)]
    fn only_if(self, keep: bool) -> Self {
        std::hint::select_unpredictable(keep, self, Self::EMPTY)
    }

    #[inline(always)]
    fn widen(self) -> Squares {
        let mut squares = Squares::EMPTY;
        self.store(&mut squares);
        squares
    }

    /// The squares in reading order.
    #[inline(always)]
    fn squares(mut self) -> impl Iterator<Item = Square> {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| self.first())?;
            self = self.without_first();
            Some(first)
        })
    }
}

macro_rules! integer_word {
    ($word:ty) => {
        impl Word for $word {
            const EMPTY: Self = 0;

            #[inline(always)]
            fn of(square: Square) -> Self {
                1 << square.bit()
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> Square {
                Square::from_bit(self.trailing_zeros())
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn narrow(squares: Squares) -> Self {
                (u128::from(squares.0[1]) << 64 | u128::from(squares.0[0])) as Self
            }

            #[inline(always)]
            fn store(self, squares: &mut Squares) {
                for (place, limb) in squares.0.iter_mut().zip(self.limbs()) {
                    *place = limb;
                }
            }

            #[inline(always)]
            fn limbs(self) -> impl Iterator<Item = u64> {
                (0..Self::BITS / 64).map(move |limb| (self >> (64 * limb)) as u64)
            }
        }
    };
}

integer_word!(u64);
integer_word!(u128);

//! Plain arithmetic, which says what the other kernels must give.

use std::array::from_fn;

use super::{Kernel, Simd};
use crate::matrix::{Block, LANES, ONE};

#[derive(Clone, Copy)]
struct Portable;

#[inline(never)]
pub fn run(kernel: impl Kernel) {
    kernel.run(Portable);
}

impl Simd for Portable {
    type Units = [i16; LANES];
    type Sums = i32;

    fn load(self, block: &Block) -> Self::Units {
        block.0
    }

    fn store(self, units: Self::Units) -> Block {
        Block(units)
    }

    fn add(self, a: Self::Units, b: Self::Units) -> Self::Units {
        from_fn(|lane| a[lane].wrapping_add(b[lane]))
    }

    fn subtract(self, a: Self::Units, b: Self::Units) -> Self::Units {
        from_fn(|lane| a[lane].wrapping_sub(b[lane]))
    }

    fn clip(self, units: Self::Units) -> Self::Units {
        units.map(|unit| unit.clamp(0, ONE))
    }

    fn zero(self) -> i32 {
        0
    }

    fn add_products(self, sum: i32, a: Self::Units, b: Self::Units) -> i32 {
        sum + (0..LANES).map(|lane| i32::from(a[lane]) * i32::from(b[lane])).sum::<i32>()
    }

    fn total(self, sum: i32) -> i32 {
        sum
    }
}

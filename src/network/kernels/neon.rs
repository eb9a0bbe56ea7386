//! For 64-bit Arm processors, such as Apple's. A block takes two of their registers.

use std::arch::aarch64::{
    int16x8_t, int32x4_t, vaddq_s16, vaddq_s32, vaddvq_s32, vdupq_n_s16, vdupq_n_s32, vget_low_s16,
    vmaxq_s16, vminq_s16, vmlal_high_s16, vmlal_s16, vsubq_s16,
};
use std::mem::transmute;

use super::{Kernel, Simd};
use crate::matrix::{Block, ONE};

/// Only `detect` makes one, so to have one shows that the processor has these instructions.
#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    #[inline(always)]
    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "neon")]
        fn run(kernel: impl Kernel, simd: Neon) {
            kernel.run(simd);
        }
        // SAFETY: `self` shows that the processor has NEON.
        unsafe { run(kernel, self) }
    }
}

impl Simd for Neon {
    type Units = [int16x8_t; 2];
    type Sums = [int32x4_t; 2];

    #[inline(always)]
    fn load(self, block: &Block) -> Self::Units {
        // SAFETY: both are 32 bytes, which may hold any bits.
        unsafe { transmute::<Block, Self::Units>(*block) }
    }

    #[inline(always)]
    fn store(self, units: Self::Units) -> Block {
        // SAFETY: as in `load`.
        unsafe { transmute::<Self::Units, Block>(units) }
    }

    #[inline(always)]
    fn add(self, a: Self::Units, b: Self::Units) -> Self::Units {
        // SAFETY: the processor has NEON.
        unsafe { [vaddq_s16(a[0], b[0]), vaddq_s16(a[1], b[1])] }
    }

    #[inline(always)]
    fn subtract(self, a: Self::Units, b: Self::Units) -> Self::Units {
        // SAFETY: the processor has NEON.
        unsafe { [vsubq_s16(a[0], b[0]), vsubq_s16(a[1], b[1])] }
    }

    #[inline(always)]
    fn clip(self, [low, high]: Self::Units) -> Self::Units {
        // SAFETY: the processor has NEON.
        unsafe {
            let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(ONE));
            [vminq_s16(vmaxq_s16(low, zero), one), vminq_s16(vmaxq_s16(high, zero), one)]
        }
    }

    #[inline(always)]
    fn zero(self) -> Self::Sums {
        // SAFETY: the processor has NEON.
        unsafe { [vdupq_n_s32(0); 2] }
    }

    #[inline(always)]
    fn add_products(self, mut sums: Self::Sums, a: Self::Units, b: Self::Units) -> Self::Sums {
        for half in 0..2 {
            // SAFETY: the processor has NEON.
            sums[half] = unsafe {
                let low = vmlal_s16(sums[half], vget_low_s16(a[half]), vget_low_s16(b[half]));
                vmlal_high_s16(low, a[half], b[half])
            };
        }
        sums
    }

    #[inline(always)]
    fn total(self, sums: Self::Sums) -> i32 {
        // SAFETY: the processor has NEON.
        unsafe { vaddvq_s32(vaddq_s32(sums[0], sums[1])) }
    }
}

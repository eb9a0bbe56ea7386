//! The few vector operations that layers need, for each kind of processor.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use crate::matrix::{Block, LANES};

/// The outputs of a dense layer that are worked out together, so that they share their loads.
pub const GROUP: usize = 8;

pub trait Simd: Copy {
    /// A [`Block`] in registers.
    type Units: Copy;
    /// Partial sums of products, in 32 bits.
    type Sums: Copy;

    fn load(self, block: &Block) -> Self::Units;
    fn store(self, units: Self::Units) -> Block;
    /// These two wrap around.
    fn add(self, a: Self::Units, b: Self::Units) -> Self::Units;
    fn subtract(self, a: Self::Units, b: Self::Units) -> Self::Units;
    /// To between 0 and 1.0.
    fn clip(self, units: Self::Units) -> Self::Units;
    fn zero(self) -> Self::Sums;
    fn add_products(self, sums: Self::Sums, a: Self::Units, b: Self::Units) -> Self::Sums;
    fn total(self, sums: Self::Sums) -> i32;

    #[inline(always)]
    fn totals(self, sums: [Self::Sums; GROUP]) -> [i32; GROUP] {
        let mut totals = [0; GROUP];
        for (total, sums) in totals.iter_mut().zip(sums) {
            *total = self.total(sums);
        }
        totals
    }

    /// [`add_bias_and_round`], for each of a block's sums.
    #[inline(always)]
    fn add_bias_and_round(self, sums: &mut [i32; LANES], bias: Self::Units) -> Self::Units {
        let mut block = self.store(bias);
        for (sum, number) in sums.iter_mut().zip(&mut block.0) {
            *number = add_bias_and_round(sum, *number);
        }
        self.load(&block)
    }
}

/// Adds a bias, in 256ths, to a sum in 65,536ths. Gives the nearest 256ths that fit in 16 bits.
#[inline(always)]
pub fn add_bias_and_round(sum: &mut i32, bias: i16) -> i16 {
    *sum += i32::from(bias) << 8;
    ((*sum + 128) >> 8).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// Work that is compiled once for each kind of processor. Only code that is inlined into `run`
/// gets that processor's instructions, so all of it must be marked `#[inline(always)]`.
pub trait Kernel {
    fn run(self, simd: impl Simd);
}

/// The instructions to use. All give the same bits.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(InstructionSet);

#[derive(Clone, Copy, Debug)]
enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Kernels {
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    /// The fastest that this processor has.
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self(InstructionSet::Avx2(avx2));
        }
        #[cfg(target_arch = "aarch64")]
        if let Some(neon) = neon::Neon::detect() {
            return Self(InstructionSet::Neon(neon));
        }
        Self::PORTABLE
    }

    #[inline(always)]
    pub(crate) fn run(self, kernel: impl Kernel) {
        match self.0 {
            InstructionSet::Portable => portable::run(kernel),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(avx2) => avx2.run(kernel),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(neon) => neon.run(kernel),
        }
    }
}

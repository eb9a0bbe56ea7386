//! For x86-64 processors since about 2013.

use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm_cvtsi128_si32, _mm_shuffle_epi32, _mm256_add_epi16,
    _mm256_add_epi32, _mm256_castsi256_si128, _mm256_cvtepi16_epi32, _mm256_extracti128_si256,
    _mm256_hadd_epi32, _mm256_madd_epi16, _mm256_max_epi16, _mm256_min_epi16, _mm256_packs_epi32,
    _mm256_permute2x128_si256, _mm256_permute4x64_epi64, _mm256_set1_epi16, _mm256_set1_epi32,
    _mm256_setzero_si256, _mm256_slli_epi32, _mm256_srai_epi32, _mm256_sub_epi16,
};
use std::mem::transmute;

use super::{GROUP, Kernel, Simd};
use crate::matrix::{Block, LANES, ONE};

/// Only `detect` makes one, so to have one shows that the processor has these instructions.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    #[inline(always)]
    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn run(kernel: impl Kernel, simd: Avx2) {
            kernel.run(simd);
        }
        // SAFETY: `self` shows that the processor has those features.
        unsafe { run(kernel, self) }
    }
}

impl Simd for Avx2 {
    type Units = __m256i;
    type Sums = __m256i;

    #[inline(always)]
    fn load(self, block: &Block) -> __m256i {
        // SAFETY: both are 32 bytes, which may hold any bits.
        unsafe { transmute::<Block, __m256i>(*block) }
    }

    #[inline(always)]
    fn store(self, units: __m256i) -> Block {
        // SAFETY: as in `load`.
        unsafe { transmute::<__m256i, Block>(units) }
    }

    #[inline(always)]
    fn add(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the processor has AVX2.
        unsafe { _mm256_add_epi16(a, b) }
    }

    #[inline(always)]
    fn subtract(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the processor has AVX2.
        unsafe { _mm256_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn clip(self, units: __m256i) -> __m256i {
        // SAFETY: the processor has AVX2.
        unsafe { _mm256_min_epi16(_mm256_max_epi16(units, self.zero()), _mm256_set1_epi16(ONE)) }
    }

    #[inline(always)]
    fn zero(self) -> __m256i {
        // SAFETY: the processor has AVX2.
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    fn add_products(self, sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the processor has AVX2.
        unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)) }
    }

    #[inline(always)]
    fn total(self, sums: __m256i) -> i32 {
        // SAFETY: the processor has AVX2.
        unsafe {
            let four =
                _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two)))
        }
    }

    #[inline(always)]
    fn totals(self, [a, b, c, d, e, f, g, h]: [__m256i; GROUP]) -> [i32; GROUP] {
        // SAFETY: the processor has AVX2, and a register is eight 32-bit integers.
        unsafe {
            // `hadd` works within each half of a register, so the halves are added last.
            let first = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            let second = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
            let low_halves = _mm256_permute2x128_si256::<0x20>(first, second);
            let high_halves = _mm256_permute2x128_si256::<0x31>(first, second);
            transmute::<__m256i, [i32; GROUP]>(_mm256_add_epi32(low_halves, high_halves))
        }
    }

    #[inline(always)]
    fn add_bias_and_round(self, sums: &mut [i32; LANES], bias: __m256i) -> __m256i {
        // SAFETY: the processor has AVX2, and two registers are sixteen 32-bit integers.
        unsafe {
            let mut halves = transmute::<[i32; LANES], [__m256i; 2]>(*sums);
            let biases = [_mm256_castsi256_si128(bias), _mm256_extracti128_si256::<1>(bias)];
            let mut rounded = halves;
            for half in 0..2 {
                let bias = _mm256_slli_epi32::<8>(_mm256_cvtepi16_epi32(biases[half]));
                halves[half] = _mm256_add_epi32(halves[half], bias);
                let raised = _mm256_add_epi32(halves[half], _mm256_set1_epi32(128));
                rounded[half] = _mm256_srai_epi32::<8>(raised);
            }
            *sums = transmute::<[__m256i; 2], [i32; LANES]>(halves);
            // `packs` works within each half of a register, which leaves the middle quarters swapped.
            _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(rounded[0], rounded[1]))
        }
    }
}

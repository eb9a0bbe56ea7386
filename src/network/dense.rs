//! A dense layer: each unit is a weighted sum of all the units before it.

use plylab_common::limits;

use crate::kernels::{GROUP, Kernel, Simd, add_bias_and_round};
use crate::matrix::{Block, LANES, ONE, Rows};

// The products of a whole layer, and a bias, fit in 32 bits.
const _: () = assert!(
    (limits::LAYER_UNITS + 2) as f32 * limits::LAYER_WEIGHT * ONE as f32 * (ONE as f32)
        < i32::MAX as f32
);

pub struct Dense<'a> {
    pub input: &'a [Block],
    /// One for each output.
    pub rows: Rows<'a>,
    pub bias: Option<Rows<'a>>,
    /// The outputs as 65,536ths.
    pub sums: &'a mut [i32],
    /// The same, clipped and rounded to 256ths. What lies past the last output is left as it was,
    /// since it only ever meets a weight of zero.
    pub clipped: &'a mut [Block],
}

impl Kernel for Dense<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let Self { input, rows, bias, sums, clipped } = self;
        let (mut weights, bias) = (rows.blocks(), bias.map_or(&[][..], Rows::blocks));
        let bias_at = |place: usize| bias.get(place).unwrap_or(&Block([0; LANES]));
        let (blocks, rest) = sums.as_chunks_mut::<LANES>();
        for (place, sums) in blocks.iter_mut().enumerate() {
            for group in sums.as_chunks_mut::<GROUP>().0 {
                *group = simd.totals(products(simd, input, weights));
                weights = &weights[GROUP * input.len()..];
            }
            let rounded = simd.add_bias_and_round(sums, simd.load(bias_at(place)));
            clipped[place] = simd.store(simd.clip(rounded));
        }
        for (lane, sum) in rest.iter_mut().enumerate() {
            let [products] = products(simd, input, weights);
            weights = &weights[input.len()..];
            *sum = simd.total(products);
            let rounded = add_bias_and_round(sum, bias_at(blocks.len()).0[lane]);
            clipped[blocks.len()].0[lane] = rounded.clamp(0, ONE);
        }
    }
}

/// The products of `input` with each of the first `N` rows of `weights`.
#[inline(always)]
fn products<const N: usize, S: Simd>(simd: S, input: &[Block], weights: &[Block]) -> [S::Sums; N] {
    let mut rows = [input; N];
    for (place, row) in rows.iter_mut().enumerate() {
        *row = &weights[place * input.len()..][..input.len()];
    }
    let mut sums = [simd.zero(); N];
    for (column, block) in input.iter().enumerate() {
        let units = simd.load(block);
        for (sums, row) in sums.iter_mut().zip(rows) {
            *sums = simd.add_products(*sums, units, simd.load(&row[column]));
        }
    }
    sums
}

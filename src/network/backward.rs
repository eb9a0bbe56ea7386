//! Backpropagation: from the gradient of a layer's units to those of its weights and its input.
//!
//! The units are the rounded ones that play. Rounding itself has no slope, so it is passed over as
//! if it changed nothing: the "straight-through estimator". Every sum here is added in one fixed
//! order, so the floats are the same on any processor.

use crate::kernels::{Kernel, Kernels, Simd};
use crate::layer::Layer;
use crate::matrix::{ONE, Rows};
use crate::row_sum::Sets;

/// How much a result changes with each of a layer's units, before they are clipped.
#[derive(Debug, Default)]
pub struct LayerGradient {
    units: Vec<f32>,
    /// Room for a float for each unit of the layer's input.
    scratch: Vec<f32>,
}

/// Whether a clipped unit follows a small change in the unclipped one.
#[inline(always)]
fn is_active(clipped: i16) -> bool {
    (0 < clipped) & (clipped < ONE)
}

impl LayerGradient {
    /// Makes it zero, for each unit of `layer`.
    pub fn reset(&mut self, layer: &Layer) {
        self.units.clear();
        self.units.resize(layer.units(), 0.0);
    }

    pub fn add_at_unit(&mut self, place: usize, slope: f32) {
        self.units[place] += slope;
    }

    pub fn add_at_clipped_unit(&mut self, layer: &Layer, place: usize, slope: f32) {
        if is_active(layer.clipped_units()[place]) {
            self.add_at_unit(place, slope);
        }
    }

    /// Adds to the gradient of the layer's bias.
    pub fn pass_to_bias(&self, bias: &mut [f32]) {
        add(bias, &self.units);
    }

    /// For a sum of rows over these sets, adds to the gradient of its table.
    pub fn pass_to_rows(&self, kernels: Kernels, sets: Sets<'_>, table: &mut [f32]) {
        kernels.run(ToRows { units: &self.units, sets, table });
    }

    /// For a dense layer, adds to the gradient of its table.
    pub fn pass_to_weights(&mut self, kernels: Kernels, input: &Layer, table: &mut [f32]) {
        self.scratch.resize(input.units(), 0.0);
        kernels.run(ToWeights { gradient: self, input: input.clipped_units(), table });
    }

    /// For a dense layer with these rows, adds to `earlier`, which is the gradient of its input.
    pub fn pass_to_input(
        &mut self,
        kernels: Kernels,
        rows: Rows<'_>,
        input: &Layer,
        earlier: &mut Self,
    ) {
        self.scratch.resize(input.units(), 0.0);
        let (input, earlier) = (input.clipped_units(), &mut earlier.units[..]);
        kernels.run(ToInput { gradient: self, rows, input, earlier });
    }
}

#[inline(always)]
fn add(sums: &mut [f32], numbers: &[f32]) {
    for (sum, number) in sums.iter_mut().zip(numbers) {
        *sum += number;
    }
}

// The compiler finds the vector instructions for these three by itself.

struct ToRows<'a> {
    units: &'a [f32],
    sets: Sets<'a>,
    table: &'a mut [f32],
}

impl Kernel for ToRows<'_> {
    #[inline(always)]
    fn run(self, _: impl Simd) {
        let Self { units, sets, table } = self;
        sets.for_each_row(
            #[inline(always)]
            |row| add(&mut table[row * units.len()..], units),
        );
    }
}

struct ToWeights<'a> {
    gradient: &'a mut LayerGradient,
    input: &'a [i16],
    table: &'a mut [f32],
}

impl Kernel for ToWeights<'_> {
    #[inline(always)]
    fn run(self, _: impl Simd) {
        let LayerGradient { units, scratch: inputs } = self.gradient;
        for (float, &unit) in inputs.iter_mut().zip(self.input) {
            *float = f32::from(unit) / f32::from(ONE);
        }
        for (row, &slope) in self.table.chunks_exact_mut(inputs.len()).zip(&*units) {
            if slope != 0.0 {
                for (sum, input) in row.iter_mut().zip(&*inputs) {
                    *sum += slope * input;
                }
            }
        }
    }
}

struct ToInput<'a> {
    gradient: &'a mut LayerGradient,
    rows: Rows<'a>,
    input: &'a [i16],
    earlier: &'a mut [f32],
}

impl Kernel for ToInput<'_> {
    #[inline(always)]
    fn run(self, _: impl Simd) {
        let LayerGradient { units, scratch: sums } = self.gradient;
        sums.fill(0.0);
        for (row, &slope) in units.iter().enumerate() {
            if slope != 0.0 {
                let slope = slope / f32::from(ONE);
                for (sum, &weight) in sums.iter_mut().zip(self.rows.row(row)) {
                    *sum += slope * f32::from(weight);
                }
            }
        }
        for ((earlier, &sum), &unit) in self.earlier.iter_mut().zip(&*sums).zip(self.input) {
            *earlier += if is_active(unit) { sum } else { 0.0 };
        }
    }
}

//! One layer's units, and the memory that they are worked out in.

use crate::dense::Dense;
use crate::kernels::Kernels;
use crate::matrix::{Block, LANES, ONE, Rows, flat};
use crate::row_sum::{RowSum, RunningSum, Sets};

/// A layer that is worked out again and again keeps its memory, and its last sums of rows.
#[derive(Debug, Default)]
pub struct Layer {
    units: usize,
    /// The units, each clipped to between 0 and 1.
    clipped: Vec<Block>,
    unclipped: Unclipped,
    running: [RunningSum; 2],
    wide: Vec<i32>,
}

/// Where a layer's units are before clipping.
#[derive(Clone, Copy, Debug, Default)]
enum Unclipped {
    /// In this one of `running`, as 256ths.
    Running(usize),
    /// In `wide`, as 256ths, since they may not fit in 16 bits.
    LargeSums,
    /// In `wide`, as 65,536ths.
    #[default]
    Products,
}

impl Layer {
    /// Becomes the `bias`, plus a row for each square of each set. `rows` has one for every square
    /// of the board, set after set.
    ///
    /// The sum is updated from the last that had the same `view`, which is 0 or 1. A script usually
    /// turns the board for one side, so two positions are alike only if the same side is to move.
    #[inline]
    pub fn sum_rows(
        &mut self,
        kernels: Kernels,
        sets: Sets<'_>,
        rows: Rows<'_>,
        bias: Option<Rows<'_>>,
        view: usize,
    ) {
        self.resize(rows.columns());
        let Self { clipped, running, wide, .. } = self;
        let sum = RowSum { sets, rows, bias };
        running[view].update(kernels, &sum, clipped);
        self.unclipped = if running[view].surely_fits() {
            Unclipped::Running(view)
        } else {
            sum.in_32_bits(wide, clipped);
            Unclipped::LargeSums
        };
    }

    /// Becomes the `bias`, plus the product of `rows` with the clipped units of `input`.
    #[inline]
    pub fn dense(
        &mut self,
        kernels: Kernels,
        input: &Self,
        rows: Rows<'_>,
        bias: Option<Rows<'_>>,
    ) {
        self.resize(rows.count());
        if self.wide.len() != self.units {
            self.wide.resize(self.units, 0);
        }
        self.unclipped = Unclipped::Products;
        let Self { clipped, wide, .. } = self;
        kernels.run(Dense { input: &input.clipped, rows, bias, sums: wide, clipped });
    }

    #[inline(always)]
    fn resize(&mut self, units: usize) {
        if self.units != units {
            self.units = units;
            self.clipped.resize(units.div_ceil(LANES), Block::default());
        }
    }

    #[inline]
    pub fn units(&self) -> usize {
        self.units
    }

    #[inline]
    pub fn unit(&self, place: usize) -> f64 {
        let one = f64::from(ONE);
        match self.unclipped {
            Unclipped::Running(view) => f64::from(self.running[view].sums()[place]) / one,
            Unclipped::LargeSums => f64::from(self.wide[place]) / one,
            Unclipped::Products => f64::from(self.wide[place]) / (one * one),
        }
    }

    #[inline]
    pub fn clipped_unit(&self, place: usize) -> f64 {
        f64::from(self.clipped_units()[place]) / f64::from(ONE)
    }

    #[inline(always)]
    pub(crate) fn clipped_units(&self) -> &[i16] {
        &flat(&self.clipped)[..self.units]
    }
}

//! A table of weights, rounded and laid out for vector instructions.

use std::sync::atomic::{AtomicU64, Ordering};

use plylab_common::limits;

/// The integer that stands for 1.0.
pub const ONE: i16 = 256;
pub const LANES: usize = 16;

/// As many numbers as one AVX2 register holds.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Block(pub [i16; LANES]);

pub fn flat(blocks: &[Block]) -> &[i16] {
    // SAFETY: a `Block` is `LANES` of these with no padding.
    unsafe { std::slice::from_raw_parts(blocks.as_ptr().cast(), blocks.len() * LANES) }
}

pub fn flat_mut(blocks: &mut [Block]) -> &mut [i16] {
    // SAFETY: as in `flat`.
    unsafe { std::slice::from_raw_parts_mut(blocks.as_mut_ptr().cast(), blocks.len() * LANES) }
}

#[derive(Debug)]
pub struct Matrix {
    /// No other matrix has it, even one that later lies at the same address.
    id: u64,
    columns: usize,
    /// The blocks in each row, which is filled up with zeros.
    width: usize,
    blocks: Vec<Block>,
    /// Each row's largest weight, without its sign.
    largest: Vec<i16>,
}

/// A weight that is beyond [`limits::LAYER_WEIGHT`], or is not a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutOfRange(pub f32);

impl Matrix {
    /// `numbers` holds whole rows, of at least one column.
    pub fn new(numbers: &[f32], columns: usize) -> Result<Self, OutOfRange> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let fits = |number: f32| number.abs() <= limits::LAYER_WEIGHT;
        // Unlike `all`, `fold` is done in vectors, and training comes here after every step.
        if !numbers.iter().fold(true, |all, &number| all & fits(number)) {
            let stray = numbers.iter().find(|&&number| !fits(number));
            return Err(OutOfRange(*stray.expect("one does not fit")));
        }
        let (count, width) = (numbers.len() / columns, columns.div_ceil(LANES));
        let mut blocks = vec![Block::default(); count * width];
        let rows = blocks.chunks_exact_mut(width).zip(numbers.chunks_exact(columns));
        let largest = rows.map(|(row, numbers)| round_row(numbers, flat_mut(row))).collect();
        Ok(Self { id: MADE.fetch_add(1, Ordering::Relaxed), columns, width, blocks, largest })
    }

    /// `count` rows, from the one that begins with the number at `start`.
    #[inline(always)]
    pub fn rows(&self, start: usize, count: usize) -> Rows<'_> {
        // Many processors divide 64 bits slowly, and no table is that long.
        let first = if start == 0 { 0 } else { (start as u32 / self.columns as u32) as usize };
        Rows { matrix: self, first, count }
    }
}

/// Gives the largest of the rounded numbers, without its sign.
fn round_row(numbers: &[f32], row: &mut [i16]) -> i16 {
    // Adding this rounds a small float to the nearest integer, and leaves that in its low bits.
    const SHIFT: f32 = (3 << 22) as f32;
    for (rounded, number) in row.iter_mut().zip(numbers) {
        *rounded = (number * f32::from(ONE) + SHIFT).to_bits() as i16;
    }
    row.iter().fold(0, |largest, weight| weight.wrapping_abs().max(largest))
}

/// The rows of a matrix that one layer uses.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    matrix: &'a Matrix,
    first: usize,
    count: usize,
}

/// Equal only for the very same rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowsId(u64, usize);

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn count(self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn columns(self) -> usize {
        self.matrix.columns
    }

    #[inline(always)]
    pub(crate) fn id(self) -> RowsId {
        RowsId(self.matrix.id, self.first)
    }

    /// The blocks in each row.
    #[inline(always)]
    pub(crate) fn width(self) -> usize {
        self.matrix.width
    }

    /// All the rows, one after another.
    #[inline(always)]
    pub(crate) fn blocks(self) -> &'a [Block] {
        &self.matrix.blocks[self.first * self.width()..][..self.count * self.width()]
    }

    /// Each row's largest weight, without its sign.
    #[inline(always)]
    pub(crate) fn largest(self) -> &'a [i16] {
        &self.matrix.largest[self.first..][..self.count]
    }

    #[inline(always)]
    pub(crate) fn row(self, row: usize) -> &'a [i16] {
        &flat(self.blocks())[row * self.width() * LANES..][..self.columns()]
    }
}

//! The layers of a small neural network, fast enough to call at every leaf of a search.
//!
//! Weights and clipped units are *quantised*: rounded to 256ths, and held as 16-bit integers. Sums
//! of integers do not depend on their order. So every processor gives the same bits, and a sum
//! that is updated from the last position equals the sum from scratch.

mod backward;
mod dense;
mod kernels;
mod layer;
mod matrix;
mod row_sum;
#[cfg(test)]
mod tests;

pub use backward::LayerGradient;
pub use kernels::Kernels;
pub use layer::Layer;
pub use matrix::{Matrix, OutOfRange, Rows};
pub use row_sum::Sets;

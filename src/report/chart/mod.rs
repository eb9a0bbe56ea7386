//! Charts, laid out around their measured text and drawn by `plotters` as SVG and PNG.

mod axis;
mod bars;
mod draw;
mod figure;
mod layout;
mod lines;
mod matrix;
mod palette;
mod pen;
#[cfg(test)]
mod tests;

pub use bars::{elo_bars, outcomes, stacks, win_rates};
pub use layout::{Caption, Chart, Panel};
pub use lines::{Series, curves, sweep, tracks};
pub use matrix::{Matrix, head_to_head};
pub use palette::heat;

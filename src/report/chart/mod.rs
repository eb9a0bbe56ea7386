//! Charts, laid out around their measured text and drawn by `plotters` as SVG and PNG.

mod axis;
mod bars;
mod draw;
pub(crate) mod figure;
mod files;
mod growth;
pub(crate) mod layout;
mod lines;
mod matrix;
pub(crate) mod palette;
pub(crate) mod pen;
#[cfg(test)]
mod tests;

pub use bars::{elo_bars, outcomes, stacks, win_rates};
pub(crate) use files::save_chart;
pub use growth::{Curve, Growth, Guide, Scale};
pub use layout::{Caption, Chart, Panel};
pub use lines::{Series, curves, sweep, tracks};
pub use matrix::{Matrix, head_to_head};
pub use palette::heat;

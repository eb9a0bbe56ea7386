//! Learning a script's `weights` tables, from self-play or from stored games.

mod dataset;
mod rounds;
mod self_play;
mod state;
#[cfg(test)]
mod tests;
mod trainer;

pub use dataset::Dataset;
pub use trainer::{GameSource, TrainedWeights, Trainer};

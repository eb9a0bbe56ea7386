//! Learning a script's `weights` tables, from self-play or from stored games.

mod collection;
mod progress;
mod rounds;
mod self_play;
#[cfg(test)]
mod tests;
mod trainer;

pub use collection::Collection;
pub use progress::Progress;
pub use trainer::{Teacher, Trainer};

//! The public library. Its types wrap the inner crates' own, which stay free to change.

pub mod board;
pub mod error;
pub mod experiment;
pub mod heuristic;
pub mod progress;
pub mod results;
pub mod source;
pub mod table;
#[cfg(test)]
mod tests;

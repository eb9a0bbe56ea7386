//! A lab for game heuristics. The interface is the `plylab` command; see the README.

mod advice;
mod analysis;
mod board;
mod cli;
mod clock;
mod endgames;
mod experiment;
mod java;
mod lab;
mod limits;
mod pdn;
mod play;
mod report;
mod rules;
mod script;
mod search;
mod shipped;
mod stats;
#[cfg(test)]
mod testing;
mod text;
mod training;
mod tuning;
mod web;

pub use cli::main;
pub use script::MeteredAllocator;

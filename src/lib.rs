//! A lab for game heuristics. The interface is the `plylab` command; see the README.

mod board;
mod experiment;
mod limits;
mod pdn;
mod rules;
mod script;
mod search;
mod stats;
#[cfg(test)]
mod testing;
mod text;

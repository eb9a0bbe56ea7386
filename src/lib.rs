//! A lab for game heuristics. The interface is the `plylab` command; see the README.

mod board;
mod limits;
mod rules;
mod search;
#[cfg(test)]
mod testing;
mod text;

//! What game results prove: Elo with intervals, sequential tests and ratings.
//!
//! The unit is the pair of games that share an opening, since those two are not independent.

mod bradley_terry;
mod crosstable;
mod elo;
mod evidence;
mod linear;
mod pass_test;
mod pentanomial;
mod ratings;
mod roots;
mod share;
#[cfg(test)]
mod simulations;
mod sprt;

pub use crosstable::Crosstable;
pub use elo::{Estimate, MAX_ELO};
pub use evidence::{Evidence, MoreGames};
pub use linear::{dot, solve_symmetric};
pub use pass_test::{PassTest, PassVerdict, looks};
pub use pentanomial::{GameScore, PairScore, Pentanomial, score};
pub use share::wilson;
pub use sprt::{Hypothesis, Sprt};

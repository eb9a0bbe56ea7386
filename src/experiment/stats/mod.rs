//! What game results prove: Elo with intervals, sequential tests and ratings.
//!
//! The unit is the pair of games that share an opening, since those two are not independent.

mod bradley_terry;
mod crosstable;
mod elo;
mod linear;
mod pentanomial;
mod ratings;
mod share;
#[cfg(test)]
mod simulations;
mod sprt;

pub use crosstable::Crosstable;
pub use elo::{Estimate, MAX_ELO};
pub use linear::{dot, solve_symmetric};
pub use pentanomial::{GameScore, MoreGames, PairScore, Pentanomial};
pub use share::wilson;
pub use sprt::{Hypothesis, Sprt};

/// The point between `low` and `high` at which `below` stops being true.
fn bisect(mut low: f64, mut high: f64, below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = low.midpoint(high);
        if below(middle) { low = middle } else { high = middle }
    }
    low.midpoint(high)
}

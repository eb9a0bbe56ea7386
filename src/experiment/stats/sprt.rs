//! The sequential probability ratio test, which ends a match once the evidence is enough.
//!
//! This is the generalised test of Li, Liu and Ying (2014) over pairs of games, with the exact
//! likelihood ratio: the usual quadratic shortcut fails on lopsided matches.

use serde::Serialize;

use super::bisect;
use super::elo::expected_score;
use super::pentanomial::{PAIR_SCORES, Pentanomial};

/// Which of a test's two Elo figures the games support.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The lead is `elo0` rather than `elo1`.
    H0,
    /// The lead is `elo1` rather than `elo0`.
    H1,
}

/// A test of whether the first player leads by `elo0` or by `elo1`, wrong 5% of the time each way.
///
/// `elo0` must be below `elo1`, and both within [`MAX_ELO`](super::MAX_ELO) of zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

impl Sprt {
    /// The log-likelihood ratio, either way, that ends the test: ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944;

    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub fn llr(self, pairs: Pentanomial) -> f64 {
        let counts = pairs.regularised();
        likelihood_loss(counts, expected_score(self.elo0))
            - likelihood_loss(counts, expected_score(self.elo1))
    }

    /// What these pairs decide, if anything yet.
    pub fn verdict(self, pairs: Pentanomial) -> Option<Hypothesis> {
        let llr = self.llr(pairs);
        (llr.abs() >= Self::BOUND).then_some(if llr > 0.0 {
            Hypothesis::H1
        } else {
            Hypothesis::H0
        })
    }
}

/// The log-likelihood that is lost by insisting that the expected score is `score`.
fn likelihood_loss(counts: [f64; 5], score: f64) -> f64 {
    let offsets = PAIR_SCORES.map(|pair| pair - score);
    let terms = || counts.iter().zip(&offsets);
    let slope = |theta: f64| terms().map(|(n, d)| n * d / (1.0 + theta * d)).sum::<f64>();
    let theta = bisect(-1.0 / (1.0 - score), 1.0 / score, |theta| slope(theta) > 0.0);
    terms().map(|(n, d)| n * libm::log1p(theta * d)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::MAX_ELO;
    use crate::stats::pentanomial::tests::fishtest_cases;

    #[test]
    fn the_ratio_is_fishtests() {
        for (counts, expected) in fishtest_cases() {
            for (elo1, column) in [(10.0, "llr_0_10"), (50.0, "llr_0_50")] {
                let llr = Sprt { elo0: 0.0, elo1 }.llr(counts);
                assert!((llr - expected[column]).abs() < 1e-6, "{counts:?} {column}: {llr}");
            }
        }
    }

    #[test]
    fn a_verdict_needs_the_bound() {
        let test = Sprt { elo0: 0.0, elo1: 10.0 };
        let clear_win = Pentanomial([5, 15, 60, 50, 27]);
        assert_eq!(test.verdict(clear_win), Some(Hypothesis::H1));
        assert_eq!(test.verdict(clear_win.reversed()), Some(Hypothesis::H0));
        assert_eq!(test.verdict(Pentanomial([0, 0, 0, 0, 100])), None);
    }

    #[test]
    fn the_widest_test_of_the_longest_rout_is_finite() {
        let llr = Sprt { elo0: -MAX_ELO, elo1: MAX_ELO }.llr(Pentanomial([0, 0, 0, 0, 50_000_000]));
        assert!(llr.is_finite() && llr > 0.0, "{llr}");
    }
}

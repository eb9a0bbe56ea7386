//! The sequential probability ratio test, which ends a match once the evidence is enough.
//!
//! This is the generalised test of Li, Liu and Ying (2014) over pairs of games, with the exact
//! likelihood ratio: the usual quadratic shortcut fails on lopsided matches.

use serde::Serialize;

use super::elo::expected_score;
use super::evidence::Evidence;
use super::pentanomial::PAIR_SCORES;
use super::roots::bisect;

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
    pub fn llr(self, evidence: Evidence) -> f64 {
        let counts = evidence.effective_counts();
        likelihood_loss(counts, expected_score(self.elo0))
            - likelihood_loss(counts, expected_score(self.elo1))
    }

    /// What a match decides, if anything yet.
    ///
    /// Rejecting a lead of zero says that one player is stronger. The match's interval must then
    /// say so too, which in a short and drawish match can take a few more pairs.
    pub fn verdict(self, evidence: Evidence) -> Option<Hypothesis> {
        let llr = self.llr(evidence);
        if llr >= Self::BOUND && (self.elo0 < 0.0 || evidence.elo().low > 0.0) {
            Some(Hypothesis::H1)
        } else if llr <= -Self::BOUND && (self.elo1 > 0.0 || evidence.elo().high < 0.0) {
            Some(Hypothesis::H0)
        } else {
            None
        }
    }
}

/// How much less likely the counts are, in logs, under the best distribution whose mean is `score`
/// than under the best of all. `theta` is the Lagrange multiplier that enforces that mean.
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
    use crate::stats::evidence::tests::{distinct, fishtest_cases};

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
        let clear_win = distinct([5, 15, 60, 50, 27]);
        assert_eq!(test.verdict(clear_win), Some(Hypothesis::H1));
        assert_eq!(test.verdict(clear_win.reversed()), Some(Hypothesis::H0));
        assert_eq!(test.verdict(distinct([0, 0, 0, 0, 100])), None);
    }

    #[test]
    fn repeated_games_decide_nothing() {
        let (test, win) = (Sprt { elo0: 0.0, elo1: 10.0 }, distinct([5, 15, 60, 50, 27]));
        let half_repeated = Evidence { repeats: 157, ..win };
        assert!((test.llr(half_repeated) - test.llr(win) / 2.0).abs() < 1e-9);
        assert_eq!(test.verdict(half_repeated), None);
    }

    #[test]
    fn a_lead_of_zero_is_rejected_only_once_the_interval_leaves_it() {
        let (test, drawish) = (Sprt { elo0: 0.0, elo1: 100.0 }, distinct([0, 0, 6, 8, 0]));
        assert!(test.llr(drawish) > Sprt::BOUND && !drawish.elo().excludes_zero());
        assert_eq!(test.verdict(drawish), None);
        assert_eq!(Sprt { elo0: -100.0, elo1: 0.0 }.verdict(drawish.reversed()), None);
        assert_eq!(test.verdict(distinct([0, 0, 6, 10, 0])), Some(Hypothesis::H1));
    }

    #[test]
    fn the_widest_test_of_the_longest_rout_is_finite() {
        let llr = Sprt { elo0: -MAX_ELO, elo1: MAX_ELO }.llr(distinct([0, 0, 0, 0, 50_000_000]));
        assert!(llr.is_finite() && llr > 0.0, "{llr}");
    }
}

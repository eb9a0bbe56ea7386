//! The logistic Elo scale, and figures that come with an interval.

/// The standard errors on each side of a 95% interval.
pub(super) const Z_95: f64 = 1.959_964;

/// Scores are kept this far from 0 and 1, where Elo is infinite.
pub(super) const SCORE_MARGIN: f64 = 0.001;

/// The Elo of a score of 0.999: the most that one match can show.
pub const MAX_ELO: f64 = 1_199.826_195_290_393;

/// Elo is written with two decimals, so a narrower margin would read as none at all.
const LEAST_MARGIN: f64 = 0.01;

/// The Elo lead of a player who expects this score.
pub(super) fn elo(score: f64) -> f64 {
    let score = score.clamp(SCORE_MARGIN, 1.0 - SCORE_MARGIN);
    400.0 * libm::log10(score / (1.0 - score))
}

/// The score that a player with this Elo lead expects.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-elo / 400.0))
}

/// A measured figure and the ends of its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Whether the whole interval lies on one side of zero.
    pub fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// An Elo estimate whose interval has some width even when rounded.
    pub(super) fn with_some_width(self) -> Self {
        if self.high - self.low >= 2.0 * LEAST_MARGIN {
            return self;
        }
        Self { low: self.low - LEAST_MARGIN, high: self.high + LEAST_MARGIN, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_to_one_is_400_elo() {
        assert!((elo(10.0 / 11.0) - 400.0).abs() < 1e-9);
        assert!((expected_score(-400.0) - 1.0 / 11.0).abs() < 1e-12);
    }

    #[test]
    fn a_perfect_score_is_finite() {
        assert!((elo(1.0) - MAX_ELO).abs() < 1e-9);
        assert!((elo(0.0) + MAX_ELO).abs() < 1e-9);
    }
}

//! A match as five counts: its pairs of games that scored 0, ½, 1, 1½ and 2 points.
//!
//! The model is Michel Van den Bergh's, as used by Stockfish's Fishtest.

use std::f64::consts::SQRT_2;
use std::ops::AddAssign;

use super::bisect;
use super::elo::{Estimate, SCORE_MARGIN, elo, expected_score};

/// What each kind of pair scores, as a share of its two points.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands in for a count of zero, so that no outcome has probability zero.
const UNSEEN: f64 = 0.001;
/// The standard errors on each side of a 95% interval.
pub(super) const Z_95: f64 = 1.959_964;
/// The fewest pairs for which the normal approximation is trusted.
pub(super) const NORMAL_FROM: u64 = 100;
/// The gap to plan for when a match looks closer than this.
const SMALL_GAP_ELO: f64 = 10.0;

/// One game, for one of its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameScore {
    Loss,
    Draw,
    Win,
}

/// Both games of one opening, for one of their players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairScore(pub GameScore, pub GameScore);

impl PairScore {
    /// From 0 for two losses to 4 for two wins.
    pub fn half_points(self) -> u8 {
        self.0 as u8 + self.1 as u8
    }
}

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

/// What it would take to settle an open match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoreGames {
    /// Roughly how many more games, to two significant figures.
    pub games: u64,
    /// The Elo gap that they would show, where the one seen so far is too small to plan for.
    pub gap: Option<f64>,
}

impl Pentanomial {
    pub fn add(&mut self, pair: PairScore) {
        self.0[usize::from(pair.half_points())] += 1;
    }

    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    /// The same match, seen from the opponent.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The share of the points won, from 0 to 1, with its interval.
    pub fn score(self) -> Estimate {
        let (low, high) = self.interval(1.0);
        let value = match self.pairs() {
            0 => 0.5,
            _ => Weights(self.0.map(|count| count as f64)).mean(),
        };
        Estimate { value, low: low.min(value), high: high.max(value) }
    }

    /// The Elo lead over the opponent, with its interval. All three figures are finite.
    pub fn elo(self) -> Estimate {
        self.discounted_elo(1.0)
    }

    /// The same lead, with the interval that this share of the pairs would give.
    pub fn discounted_elo(self, share: f64) -> Estimate {
        let (low, high) = self.interval(share);
        Estimate { value: elo(self.weights().mean()), low: elo(low), high: elo(high) }
            .with_some_width()
    }

    /// The likelihood of superiority, by the normal approximation.
    pub fn los(self) -> f64 {
        let weights = self.weights();
        libm::erfc((0.5 - weights.mean()) / weights.standard_error() / SQRT_2) / 2.0
    }

    /// Whether the match is long, close and varied enough for the normal approximation.
    pub fn is_normal(self) -> bool {
        let (pairs, counts) = (self.pairs(), self.0);
        let half_points: u64 = (0..).zip(counts).map(|(points, count)| points * count).sum();
        pairs >= NORMAL_FROM
            && 10 * half_points > 4 * pairs
            && 10 * half_points < 36 * pairs
            && counts.iter().all(|count| 10 * count < 9 * pairs)
    }

    /// How long the match must go on, as it has so far, for its interval to leave zero.
    pub fn more_games(self) -> MoreGames {
        let ahead = if self.score().value < 0.5 { self.reversed() } else { self };
        let margin = |scale: f64| {
            let longer = Self(ahead.0.map(|count| (count as f64 * scale).round() as u64)).score();
            longer.value - longer.low
        };
        let least_lead = (expected_score(SMALL_GAP_ELO) - 0.5).min(margin(1.0) / 2.0);
        let lead = (ahead.score().value - 0.5).max(least_lead);
        let scale = bisect(0.0, 20.0, |doublings| margin(doublings.exp2()) >= lead).exp2();
        let mut needed = self.pairs() as f64 * scale;
        if !self.is_normal() {
            // A few pairs may agree by chance, so plan for more spread than they show.
            let padded = self.weights().with_one_more(0).with_one_more(4);
            needed =
                needed.max((Z_95 * padded.standard_error() / lead).powi(2) * padded.sum(|_| 1.0));
        }
        let pairs = (needed - self.pairs() as f64).ceil().max(1.0) as u64;
        MoreGames {
            games: two_figures(2 * pairs),
            gap: (lead == least_lead).then(|| elo(0.5 + lead)),
        }
    }

    pub(super) fn regularised(self) -> [f64; 5] {
        self.0.map(|count| if count == 0 { UNSEEN } else { count as f64 })
    }

    fn weights(self) -> Weights {
        Weights(self.regularised())
    }

    /// The 95% interval of the score.
    ///
    /// Where the normal approximation is too narrow, each end is worked out as if one more pair
    /// had gone wholly that way. With no spread at all this gives the "rule of three".
    fn interval(self, share: f64) -> (f64, f64) {
        let weights = Weights(self.regularised().map(|count| share * count));
        let (low, high) = weights.normal_interval();
        if self.is_normal() && share * self.pairs() as f64 >= NORMAL_FROM as f64 {
            return (low, high);
        }
        let low = low.min(weights.with_one_more(0).normal_interval().0);
        let high = high.max(weights.with_one_more(4).normal_interval().1);
        // Elo stops at the margin, so both ends must not lie beyond it.
        (low.clamp(0.0, 1.0 - 2.0 * SCORE_MARGIN), high.clamp(2.0 * SCORE_MARGIN, 1.0))
    }
}

impl AddAssign for Pentanomial {
    fn add_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|kind| self.0[kind] + other.0[kind]);
    }
}

/// Counts of pairs that need not be whole.
#[derive(Clone, Copy)]
struct Weights([f64; 5]);

impl Weights {
    fn sum(self, of: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(PAIR_SCORES).map(|(weight, score)| weight * of(score)).sum()
    }

    fn mean(self) -> f64 {
        self.sum(|score| score) / self.sum(|_| 1.0)
    }

    fn standard_error(self) -> f64 {
        let mean = self.mean();
        self.sum(|score| (score - mean).powi(2)).sqrt() / self.sum(|_| 1.0)
    }

    fn normal_interval(self) -> (f64, f64) {
        let (mean, margin) = (self.mean(), Z_95 * self.standard_error());
        (mean - margin, mean + margin)
    }

    fn with_one_more(mut self, kind: usize) -> Self {
        self.0[kind] += 1.0;
        self
    }
}

/// Rounds up to two significant figures.
fn two_figures(count: u64) -> u64 {
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}

#[cfg(test)]
pub(super) mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;

    /// Matches, each with the figures that Fishtest computes for it.
    pub fn fishtest_cases() -> Vec<(Pentanomial, HashMap<String, f64>)> {
        let table = include_bytes!("../../../tests/data/pentanomial.csv");
        let case = |row: csv::Result<HashMap<String, String>>| {
            let cells = row.unwrap().into_iter();
            let figures: HashMap<String, f64> =
                cells.filter_map(|(name, cell)| Some((name, cell.parse().ok()?))).collect();
            let counts = ["ll", "ld", "dd_wl", "wd", "ww"].map(|name| figures[name] as u64);
            (Pentanomial(counts), figures)
        };
        csv::Reader::from_reader(&table[..]).deserialize().map(case).collect()
    }

    #[test]
    fn score_elo_and_los_are_fishtests() {
        for (counts, expected) in fishtest_cases() {
            let score = expected.get("score").unwrap_or(&0.5);
            assert!((counts.score().value - score).abs() < 1e-7, "{counts:?}");
            assert!((counts.elo().value - expected["elo"]).abs() < 1e-6, "{counts:?}");
            assert!((counts.los() - expected["los"]).abs() < 1e-7, "{counts:?}");
        }
    }

    #[test]
    fn the_interval_is_fishtests_where_that_holds_and_wider_elsewhere() {
        let cases = fishtest_cases();
        assert_eq!(cases.iter().filter(|(counts, _)| counts.is_normal()).count(), 16);
        for (counts, expected) in cases {
            let below = expected["elo_low"] - counts.elo().low;
            let above = counts.elo().high - expected["elo_high"];
            assert!(below > -1e-4 && above > -1e-4, "{counts:?}");
            let limited = expected["elo_high"] - expected["elo_low"] > 2399.0;
            assert_eq!(below + above > 1e-3, !counts.is_normal() && !limited, "{counts:?}");
        }
    }

    #[test]
    fn a_hundred_won_pairs_follow_the_rule_of_three() {
        let score = Pentanomial([0, 0, 0, 0, 100]).score();
        assert!((score.low - 0.97).abs() < 0.001, "{score:?}");
        assert_eq!((score.value, score.high), (1.0, 1.0));
    }

    #[test]
    fn a_quarter_of_the_pairs_gives_the_interval_of_a_quarter() {
        let (all, quarter) = (Pentanomial([8, 20, 40, 32, 12]), Pentanomial([2, 5, 10, 8, 3]));
        assert_eq!(all.discounted_elo(0.25), quarter.elo());
    }

    #[test]
    fn two_games_prove_nothing() {
        assert!(!Pentanomial([0, 0, 0, 0, 1]).elo().excludes_zero());
    }

    #[test]
    fn the_promised_games_settle_a_match_that_goes_on_alike() {
        let open = Pentanomial([8, 20, 40, 22, 10]);
        assert_eq!(open.more_games().games, 2300);
        assert_eq!(open.reversed().more_games(), open.more_games());
        assert!(!Pentanomial(open.0.map(|count| count * 12)).elo().excludes_zero());
        assert!(Pentanomial(open.0.map(|count| count * 13)).elo().excludes_zero());
    }

    #[test]
    fn a_level_match_plans_for_a_small_gap() {
        let more = Pentanomial([10, 20, 40, 20, 10]).more_games();
        assert_eq!(more.games, 2600);
        assert!((more.gap.unwrap() - SMALL_GAP_ELO).abs() < 1e-9);
    }

    #[test]
    fn one_level_pair_does_not_promise_a_match_without_spread() {
        assert_eq!(Pentanomial([0, 0, 1, 0, 0]).more_games().games, 6200);
    }

    proptest! {
        #![proptest_config(plylab_engine::testing::seeded(500))]

        #[test]
        fn every_match_has_a_finite_interval_of_some_width(
            counts in prop::array::uniform5(prop_oneof![3 => Just(0u64), 1 => 0..9u64, 1 => 0..5_000_000u64])
        ) {
            let counts = Pentanomial(counts);
            let Estimate { value, low, high } = counts.elo();
            prop_assert!(-1200.0 < low && low <= value && value <= high && high < 1200.0);
            prop_assert!(high - low >= 0.02);
            prop_assert!((0.0..=1.0).contains(&counts.los()));
            prop_assert!(counts.more_games().games >= 2);
        }
    }
}

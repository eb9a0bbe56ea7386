//! What a match proves. Every interval and test starts here, so they all allow for repeated games.

use std::f64::consts::SQRT_2;
use std::ops::AddAssign;

use super::elo::{Estimate, SCORE_MARGIN, Z_95, elo, expected_score};
use super::pentanomial::{PAIR_SCORES, Pentanomial};
use super::roots::bisect;

/// Used in place of a count of zero, so that no outcome has probability zero.
const UNSEEN: f64 = 0.001;
/// The fewest pairs for which the normal approximation is trusted.
pub(super) const NORMAL_FROM: u64 = 100;
/// The gap to plan for when a match looks closer than this.
const SMALL_GAP_ELO: f64 = 10.0;

/// A match's pairs of games, and how many of those games only repeat others.
///
/// Every game counts towards the score. Only the distinct ones count towards how sure it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    pub pairs: Pentanomial,
    pub repeats: u64,
}

/// What it would take to settle an open match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoreGames {
    /// Roughly how many more games, to two significant figures.
    pub games: u64,
    /// The Elo gap that they would show, where the one seen so far is too small to plan for.
    pub gap: Option<f64>,
}

impl Evidence {
    /// A match in which no game repeats another.
    pub fn distinct(pairs: Pentanomial) -> Self {
        Self { pairs, repeats: 0 }
    }

    pub fn games(self) -> u64 {
        2 * self.pairs.pairs()
    }

    pub fn distinct_games(self) -> u64 {
        self.games().saturating_sub(self.repeats).max(self.games().min(1))
    }

    /// What one game is worth as evidence: 1 if none repeats another.
    pub fn distinct_share(self) -> f64 {
        self.distinct_games().max(1) as f64 / self.games().max(1) as f64
    }

    /// The same match, seen from the opponent.
    pub fn reversed(self) -> Self {
        Self { pairs: self.pairs.reversed(), ..self }
    }

    /// The share of the points won, from 0 to 1, with its interval.
    pub fn score(self) -> Estimate {
        let ((low, high), value) = (self.interval(), self.pairs.mean());
        Estimate { value, low: low.min(value), high: high.max(value) }
    }

    /// The Elo lead over the opponent, with its interval. All three figures are finite.
    pub fn elo(self) -> Estimate {
        let (low, high) = self.interval();
        // The counts that stand in for zeros must not turn a tie into a lead.
        let value = if self.pairs.mean() == 0.5 { 0.0 } else { elo(self.weights().mean()) };
        Estimate { value, low: elo(low), high: elo(high) }.with_some_width()
    }

    /// The likelihood of superiority. Its standard error is taken from the interval, so it passes
    /// 0.975 just when that interval is above zero Elo.
    pub fn los(self) -> f64 {
        let (mean, (low, high)) = (self.weights().mean(), self.unbounded_interval());
        let margin = if mean > 0.5 { mean - low } else { high - mean };
        libm::erfc((0.5 - mean) * Z_95 / margin / SQRT_2) / 2.0
    }

    /// Whether the match is long, close and varied enough for the normal approximation.
    pub fn is_normal(self) -> bool {
        let (pairs, counts) = (self.pairs.pairs(), self.pairs.0);
        let half_points: u64 = (0..).zip(counts).map(|(points, count)| points * count).sum();
        self.distinct_games() >= 2 * NORMAL_FROM
            && 10 * half_points > 4 * pairs
            && 10 * half_points < 36 * pairs
            && counts.iter().all(|count| 10 * count < 9 * pairs)
    }

    /// How long the match must go on, as it has so far, for its interval to leave zero.
    pub fn more_games(self) -> MoreGames {
        let ahead = if self.pairs.mean() < 0.5 { self.reversed() } else { self };
        let margin = |scale: f64| {
            let longer = ahead.scaled(scale).score();
            longer.value - longer.low
        };
        let least_lead = (expected_score(SMALL_GAP_ELO) - 0.5).min(margin(1.0) / 2.0);
        let lead = (ahead.pairs.mean() - 0.5).max(least_lead);
        let scale = bisect(0.0, 20.0, |doublings| margin(doublings.exp2()) >= lead).exp2();
        let played = self.pairs.pairs() as f64;
        let mut needed = played * scale;
        if !self.is_normal() {
            // A few pairs may agree by chance, so plan for more spread than they show.
            let padded = self.weights().with_one_more(0).with_one_more(4);
            let distinct = (Z_95 * padded.standard_error() / lead).powi(2) * padded.sum(|_| 1.0);
            needed = needed.max(distinct / self.distinct_share());
        }
        let pairs = (needed - played).ceil().max(1.0) as u64;
        MoreGames {
            games: two_figures(2 * pairs),
            gap: (lead == least_lead).then(|| elo(0.5 + lead)),
        }
    }

    /// A match `scale` times as long, with the same proportions.
    fn scaled(self, scale: f64) -> Self {
        let times = |count: u64| (count as f64 * scale).round() as u64;
        Self { pairs: Pentanomial(self.pairs.0.map(times)), repeats: times(self.repeats) }
    }

    /// The five counts, scaled down to the distinct games. None is zero.
    pub(super) fn effective_counts(self) -> [f64; 5] {
        let share = self.distinct_share();
        self.pairs.0.map(|count| share * if count == 0 { UNSEEN } else { count as f64 })
    }

    fn weights(self) -> WeightedCounts {
        WeightedCounts(self.effective_counts())
    }

    /// The 95% interval of the score.
    fn interval(self) -> (f64, f64) {
        let (low, high) = self.unbounded_interval();
        // Scores beyond the margin all give the same Elo. Keeping one end inside it keeps the ends apart.
        (low.clamp(0.0, 1.0 - 2.0 * SCORE_MARGIN), high.clamp(2.0 * SCORE_MARGIN, 1.0))
    }

    /// Where the normal approximation is too narrow, each end is worked out as if one more pair
    /// had gone wholly that way. With no spread at all this gives the "rule of three".
    fn unbounded_interval(self) -> (f64, f64) {
        let weights = self.weights();
        let (low, high) = weights.normal_interval();
        if self.is_normal() {
            return (low, high);
        }
        (
            low.min(weights.with_one_more(0).normal_interval().0),
            high.max(weights.with_one_more(4).normal_interval().1),
        )
    }
}

impl AddAssign for Evidence {
    fn add_assign(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.repeats += other.repeats;
    }
}

/// Counts of pairs that need not be whole.
#[derive(Clone, Copy)]
struct WeightedCounts([f64; 5]);

impl WeightedCounts {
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

    pub fn distinct(counts: [u64; 5]) -> Evidence {
        Evidence::distinct(Pentanomial(counts))
    }

    /// Matches, each with the figures that Fishtest computes for it.
    pub fn fishtest_cases() -> Vec<(Evidence, HashMap<String, f64>)> {
        let table = include_bytes!("../../../tests/data/pentanomial.csv");
        let case = |row: csv::Result<HashMap<String, String>>| {
            let cells = row.unwrap().into_iter();
            let figures: HashMap<String, f64> =
                cells.filter_map(|(name, cell)| Some((name, cell.parse().ok()?))).collect();
            let counts = ["ll", "ld", "dd_wl", "wd", "ww"].map(|name| figures[name] as u64);
            (distinct(counts), figures)
        };
        csv::Reader::from_reader(&table[..]).deserialize().map(case).collect()
    }

    #[test]
    fn score_elo_and_los_are_fishtests() {
        for (counts, expected) in fishtest_cases() {
            let score = expected.get("score").unwrap_or(&0.5);
            assert!((counts.score().value - score).abs() < 1e-7, "{counts:?}");
            assert!((counts.elo().value - expected["elo"]).abs() < 1e-6, "{counts:?}");
            let (ours, theirs) = (counts.los() - 0.5, expected["los"] - 0.5);
            assert!(ours.abs() < theirs.abs() + 1e-7 && ours * theirs > -1e-9, "{counts:?}");
            assert!(!counts.is_normal() || (ours - theirs).abs() < 1e-7, "{counts:?}");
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
        let score = distinct([0, 0, 0, 0, 100]).score();
        assert!((score.low - 0.97).abs() < 0.001, "{score:?}");
        assert_eq!((score.value, score.high), (1.0, 1.0));
    }

    #[test]
    fn a_tie_is_no_lead_however_lopsided_its_pairs() {
        assert_eq!(distinct([1, 0, 0, 2, 0]).elo().value, 0.0);
    }

    #[test]
    fn games_played_four_times_over_prove_what_they_did_once() {
        let once = distinct([2, 5, 10, 8, 3]);
        let four_times = Evidence { pairs: Pentanomial([8, 20, 40, 32, 12]), repeats: 3 * 56 };
        assert_eq!(four_times.elo(), once.elo());
        assert_eq!((four_times.score(), four_times.los()), (once.score(), once.los()));
    }

    #[test]
    fn two_games_prove_nothing() {
        assert!(!distinct([0, 0, 0, 0, 1]).elo().excludes_zero());
    }

    #[test]
    fn the_promised_games_settle_a_match_that_goes_on_alike() {
        let open = distinct([8, 20, 40, 22, 10]);
        assert_eq!(open.more_games().games, 2300);
        assert_eq!(open.reversed().more_games(), open.more_games());
        assert!(!open.scaled(12.0).elo().excludes_zero());
        assert!(open.scaled(13.0).elo().excludes_zero());
    }

    #[test]
    fn a_level_match_plans_for_a_small_gap() {
        let more = distinct([10, 20, 40, 20, 10]).more_games();
        assert_eq!(more.games, 2600);
        assert!((more.gap.unwrap() - SMALL_GAP_ELO).abs() < 1e-9);
    }

    #[test]
    fn one_level_pair_does_not_promise_a_match_without_spread() {
        assert_eq!(distinct([0, 0, 1, 0, 0]).more_games().games, 6200);
    }

    proptest! {
        #![proptest_config(plylab_engine::testing::seeded(500))]

        #[test]
        fn every_match_has_a_finite_interval_of_some_width(
            counts in prop::array::uniform5(prop_oneof![3 => Just(0u64), 1 => 0..9u64, 1 => 0..5_000_000u64]),
            repeated in 0.0..0.9,
        ) {
            let repeats = (repeated * distinct(counts).games() as f64) as u64;
            let counts = Evidence { repeats, ..distinct(counts) };
            let Estimate { value, low, high } = counts.elo();
            prop_assert!(-1200.0 < low && low <= value && value <= high && high < 1200.0);
            prop_assert!(high - low >= 0.02);
            prop_assert!((0.0..=1.0).contains(&counts.los()));
            // A narrower interval has been widened, so that it shows with two decimals.
            if high - low > 0.04 {
                prop_assert_eq!(counts.los() > 0.975, low > 0.0);
                prop_assert_eq!(counts.los() < 0.025, high < 0.0);
            }
            prop_assert!(counts.more_games().games >= 2);
        }
    }
}

//! A tournament's pairs of games, kept by opening.
//!
//! A player meets every opponent from the same openings, and may well play them alike. So the
//! opening, with all its games, is what varies independently.

use std::collections::BTreeMap;

use super::elo::{Estimate, Z_95};
use super::evidence::{Evidence, NORMAL_FROM};
use super::pentanomial::PairScore;

/// Beyond this many, openings are pooled in buckets, which bounds memory and time.
const BUCKETS: usize = 1024;
/// An interval narrower than this many pairs' points on each side is too narrow to trust: the "rule of three".
const LEAST_SPREAD: f64 = 3.0;

/// Every pair of games in a tournament. Players and openings are numbered from 0.
#[derive(Clone, Debug)]
pub struct Crosstable {
    pub(super) players: usize,
    pub(super) pairings: BTreeMap<(usize, usize), PairingTotals>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PairingTotals {
    pub evidence: Evidence,
    /// The pairs and half points in each bucket of openings.
    pub buckets: Vec<[u32; 2]>,
}

impl Crosstable {
    pub fn new(players: usize) -> Self {
        Self { players, pairings: BTreeMap::new() }
    }

    /// Records what `player` scored. One opening has the same number in every pairing.
    pub fn add(&mut self, player: usize, opponent: usize, opening: usize, score: PairScore) {
        let pairing = self.pairings.entry((player, opponent)).or_default();
        let bucket = opening % BUCKETS;
        pairing.evidence.pairs.add(score);
        pairing.buckets.resize(pairing.buckets.len().max(bucket + 1), [0, 0]);
        pairing.buckets[bucket][0] += 1;
        pairing.buckets[bucket][1] += u32::from(score.half_points());
    }

    /// Records how many games of a pairing only repeat others.
    pub fn set_repeats(&mut self, player: usize, opponent: usize, repeats: u64) {
        if let Some(pairing) = self.pairings.get_mut(&(player, opponent)) {
            pairing.evidence.repeats = repeats;
        }
    }

    /// Each player's share of the points against all opponents, with its interval.
    pub fn scores(&self) -> Vec<Estimate> {
        let mut totals = vec![PairingTotals::default(); self.players];
        let mut opponents = vec![0; self.players];
        for (&(player, opponent), PairingTotals { evidence, buckets }) in &self.pairings {
            totals[player].merge(*evidence, buckets.iter().copied());
            let conceded =
                buckets.iter().map(|&[pairs, half_points]| [pairs, 4 * pairs - half_points]);
            totals[opponent].merge(evidence.reversed(), conceded);
            opponents[player] += 1;
            opponents[opponent] += 1;
        }
        // With one opponent, the score is that match's, and so is its interval.
        let score = |(total, opponents): (&PairingTotals, u32)| {
            if opponents > 1 { total.score() } else { total.evidence.score() }
        };
        totals.iter().zip(opponents).map(score).collect()
    }
}

impl PairingTotals {
    fn merge(&mut self, evidence: Evidence, buckets: impl ExactSizeIterator<Item = [u32; 2]>) {
        self.evidence += evidence;
        self.buckets.resize(self.buckets.len().max(buckets.len()), [0, 0]);
        for (total, bucket) in self.buckets.iter_mut().zip(buckets) {
            *total = [total[0] + bucket[0], total[1] + bucket[1]];
        }
    }

    /// The interval follows the spread between openings, where there is enough of it to go by.
    fn score(&self) -> Estimate {
        let (by_pairs, pairs) = (self.evidence.score(), self.evidence.pairs.pairs());
        let value = by_pairs.value;
        let surplus = |&[pairs, half_points]: &[u32; 2]| {
            f64::from(half_points) / 4.0 - value * f64::from(pairs)
        };
        let error = self.buckets.iter().map(|bucket| surplus(bucket).powi(2)).sum::<f64>().sqrt()
            / pairs as f64;
        let share = self.evidence.distinct_share();
        let margin = Z_95 * error * t_factor(self.buckets.len(), pairs) / share.sqrt();
        let (low, high) = ((value - margin).max(0.0), (value + margin).min(1.0));
        let varies = margin * pairs as f64 * share >= LEAST_SPREAD;
        if varies && self.evidence.is_normal() && self.buckets.len() as u64 >= NORMAL_FROM {
            return Estimate { value, low, high };
        }
        Estimate { value, low: low.min(by_pairs.low), high: high.max(by_pairs.high) }
    }
}

/// How much wider a margin must be when it is the spread of only a few openings: Student's t.
/// With one pair to an opening, the interval over pairs allows for that already.
pub(super) fn t_factor(openings: usize, pairs: u64) -> f64 {
    if !(2..pairs.min(NORMAL_FROM)).contains(&(openings as u64)) {
        return 1.0;
    }
    let freedom = (openings - 1) as f64;
    // Fisher's series, which is within 1% from five degrees of freedom.
    let series = Z_95 + 2.372 / freedom + 2.823 / freedom.powi(2);
    let t = [12.706, 4.303, 3.182, 2.776].get(openings - 2).unwrap_or(&series);
    t / Z_95 * (openings as f64 / freedom).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::GameScore::{Draw, Loss, Win};

    #[test]
    fn the_same_games_against_more_opponents_prove_no_more() {
        let scores = [PairScore(Win, Win), PairScore(Win, Draw), PairScore(Loss, Draw)];
        let (mut table, mut one_match) = (Crosstable::new(5), Evidence::default());
        for (opening, score) in scores.into_iter().cycle().take(150).enumerate() {
            one_match.pairs.add(score);
            (1..5).for_each(|copy| table.add(0, copy, opening, score));
        }
        let (found, expected) = (table.scores(), one_match.score());
        assert!((found[0].low - expected.low).abs() < 1e-4, "{found:?} against {expected:?}");
        assert!((found[1].high - (1.0 - expected.low)).abs() < 1e-4);
    }

    #[test]
    fn a_score_that_no_opening_changes_is_still_uncertain() {
        let mut table = Crosstable::new(3);
        for opening in 0..150 {
            table.add(0, 1, opening, PairScore(Win, Win));
            table.add(1, 2, opening, PairScore(Win, Win));
        }
        assert!(table.scores().iter().all(|score| score.high - score.low > 0.01));
    }
}

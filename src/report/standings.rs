//! The players in order, and the rule that breaks their ties.

use std::cmp::Reverse;

use plylab_experiment::record::{Manifest, PairingSystem};
use plylab_experiment::stats::Estimate;

use super::results::MatchResults;
use super::tally::{Effort, VariantTally};

#[derive(Clone, Debug)]
pub struct Standing {
    /// Its place in the list of players.
    pub player: usize,
    pub results: MatchResults,
    pub score: Estimate,
    pub elo: Estimate,
    pub effort: Effort,
}

/// Best first.
pub fn rank(tally: &VariantTally, manifest: &Manifest) -> Vec<Standing> {
    let meetings = || {
        let both_ways = |(&[a, b], &results): (&[usize; 2], &MatchResults)| {
            [(a, b, results), (b, a, results.reversed())]
        };
        tally.pairings.iter().flat_map(both_ways)
    };
    let (shares, ratings) = (tally.crosstable.scores(), tally.crosstable.ratings(manifest.seed));
    let standing = |(player, &effort): (usize, &Effort)| {
        let (score, elo) = (shares[player], ratings[player]);
        Standing { player, results: MatchResults::default(), score, elo, effort }
    };
    let mut standings: Vec<_> = tally.efforts.iter().enumerate().map(standing).collect();
    for (player, _, results) in meetings() {
        standings[player].results += results;
    }
    let totals = |Standing { results, effort, .. }: &Standing| PlayerTotals {
        score: results.score(),
        half_points: results.half_points(),
        wins: results.wins,
        forfeits: effort.forfeits,
    };
    let mut totals: Vec<_> = standings.iter().map(totals).collect();
    if manifest.pairing == PairingSystem::Gauntlet {
        // The others' scores are all against the first player, who would score half against itself.
        totals[0].score = 0.5;
    }
    let points = meetings().map(|(a, b, results)| ([a, b], results.half_points()));
    in_order(&totals, points).into_iter().map(|player| standings[player].clone()).collect()
}

/// What decides a player's place.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlayerTotals {
    pub score: f64,
    pub half_points: u64,
    pub wins: u64,
    pub forfeits: u64,
}

/// The players, best first: by score, then by points against those on the same score,
/// Sonneborn–Berger, more wins, fewer forfeits, and last the order in which they were listed.
///
/// Each of `points` is a player, an opponent, and half points that the one took from the other.
pub fn in_order(
    totals: &[PlayerTotals],
    points: impl IntoIterator<Item = ([usize; 2], u64)>,
) -> Vec<usize> {
    let mut tie_breaks = vec![(0, 0); totals.len()];
    for ([player, opponent], half_points) in points {
        let (among_equals, sonneborn_berger) = &mut tie_breaks[player];
        *among_equals += half_points * u64::from(totals[player].score == totals[opponent].score);
        *sonneborn_berger += half_points * totals[opponent].half_points;
    }
    let merit =
        |player: usize| (tie_breaks[player], totals[player].wins, Reverse(totals[player].forfeits));
    let mut order: Vec<usize> = (0..totals.len()).collect();
    order.sort_by(|&a, &b| {
        totals[b].score.total_cmp(&totals[a].score).then(merit(b).cmp(&merit(a)))
    });
    order
}

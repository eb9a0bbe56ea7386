//! The players in order, and the rule that breaks their ties.

use std::cmp::Reverse;

use plylab_experiment::record::{Manifest, Pairing};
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

/// Best first: by score, then by points against those on the same score, Sonneborn–Berger,
/// more wins, fewer forfeits, and last the order in which they were listed.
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
    let mut scores: Vec<f64> = standings.iter().map(|standing| standing.results.score()).collect();
    if manifest.pairing == Pairing::Gauntlet {
        // The others' scores are all against the first player, who would score half against itself.
        scores[0] = 0.5;
    }
    let mut tie_breaks = vec![(0, 0); standings.len()];
    for (player, opponent, results) in meetings() {
        let (among_equals, sonneborn_berger) = &mut tie_breaks[player];
        *among_equals += results.half_points() * u64::from(scores[player] == scores[opponent]);
        *sonneborn_berger += results.half_points() * standings[opponent].results.half_points();
    }
    standings.sort_by(|a, b| {
        let merit = |Standing { player, results, effort, .. }: &Standing| {
            (tie_breaks[*player], results.wins, Reverse(effort.forfeits))
        };
        scores[b.player].total_cmp(&scores[a.player]).then(merit(b).cmp(&merit(a)))
    });
    standings
}

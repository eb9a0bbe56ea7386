//! A rating for each player of a tournament, with an interval that respects pairs of games.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::bradley_terry::{Meeting, fit};
use super::crosstable::{Crosstable, PairingTotals, t_factor};
use super::elo::{Estimate, MAX_ELO, expected_score};
use super::evidence::{Evidence, NORMAL_FROM};
use super::roots::bisect;

/// About how many additions the bootstrap may take. A larger tournament gets fewer resamples, within
/// the range `RESAMPLES`.
const WORK: usize = 200_000_000;
const RESAMPLES: (usize, usize) = (200, 1000);
/// How many additions it takes, roughly, to fit one pairing.
const FIT_WORK: usize = 200;

impl Crosstable {
    /// Each player's Elo, the mean of those who played being 0.
    pub fn ratings(&self, seed: u64) -> Vec<Estimate> {
        let mut ratings = vec![Estimate { value: 0.0, low: -MAX_ELO, high: MAX_ELO }; self.players];
        if !self.pairings.is_empty() {
            let tournament = Tournament::of(self);
            for (&player, rating) in tournament.players.iter().zip(tournament.ratings(seed)) {
                ratings[player] = rating;
            }
        }
        ratings
    }
}

/// The players who played, numbered afresh, and their pairings.
struct Tournament<'a> {
    players: Vec<usize>,
    pairings: Vec<(usize, usize, &'a PairingTotals)>,
    /// By player: its places among the pairings.
    own_pairings: Vec<Vec<usize>>,
    buckets: usize,
}

impl<'a> Tournament<'a> {
    fn of(table: &'a Crosstable) -> Self {
        let mut players: Vec<usize> = table.pairings.keys().flat_map(|&(a, b)| [a, b]).collect();
        players.sort_unstable();
        players.dedup();
        let place = |player| players.partition_point(|&other| other < player);
        let pairings: Vec<_> =
            table.pairings.iter().map(|(&(a, b), p)| (place(a), place(b), p)).collect();
        let mut own_pairings = vec![Vec::new(); players.len()];
        for (index, &(a, b, _)) in pairings.iter().enumerate() {
            own_pairings[a].push(index);
            own_pairings[b].push(index);
        }
        let buckets =
            table.pairings.values().map(|pairing| pairing.buckets.len()).max().unwrap_or(0);
        Self { players, pairings, own_pairings, buckets }
    }

    fn ratings(&self, seed: u64) -> Vec<Estimate> {
        let best = fit(self.meetings(&vec![1; self.buckets]), &vec![0.0; self.players.len()]);
        if let Some(ratings) = self.of_one_match(&best) {
            return ratings;
        }
        let mut ratings = self.bootstrap(&best, seed);
        self.widen(&best, &mut ratings);
        ratings.into_iter().map(Estimate::with_some_width).collect()
    }

    /// With two players, each rating is half of the match's lead, and has half of its interval.
    /// This gives `None` if one player won every game, since that lead is infinite.
    fn of_one_match(&self, best: &[f64]) -> Option<Vec<Estimate>> {
        let [(_, _, PairingTotals { evidence, .. })] = self.pairings[..] else { return None };
        let rating = |(player, &value): (usize, &f64)| {
            let lead = self.evidence_of(player).elo();
            let (low, high) = (value.min(lead.low / 2.0), value.max(lead.high / 2.0));
            Estimate { value, low, high }.with_some_width()
        };
        let is_sweep = [0.0, 1.0].contains(&evidence.pairs.mean());
        (!is_sweep).then(|| best.iter().enumerate().map(rating).collect())
    }

    /// Each of a player's opponents, with their match as that player sees it.
    fn matches_of(&self, player: usize) -> impl Iterator<Item = (usize, Evidence)> {
        self.own_pairings[player].iter().map(move |&index| match self.pairings[index] {
            (a, b, pairing) if a == player => (b, pairing.evidence),
            (a, _, pairing) => (a, pairing.evidence.reversed()),
        })
    }

    /// All of a player's games together.
    fn evidence_of(&self, player: usize) -> Evidence {
        let mut total = Evidence::default();
        self.matches_of(player).for_each(|(_, evidence)| total += evidence);
        total
    }

    /// The tournament in which each bucket of openings was played so many times.
    fn meetings(&self, times: &[u32]) -> Vec<Meeting> {
        let meeting = |&(player, opponent, pairing): &(usize, usize, &PairingTotals)| {
            let total = |column: usize| {
                let buckets = pairing.buckets.iter().zip(times);
                buckets
                    .map(|(bucket, &times)| u64::from(bucket[column]) * u64::from(times))
                    .sum::<u64>() as f64
            };
            Meeting { player, opponent, games: 2.0 * total(0), points: total(1) / 2.0 }
        };
        self.pairings.iter().map(meeting).collect()
    }

    /// The middle 95% of each rating, over tournaments whose openings are drawn from this one's.
    fn bootstrap(&self, best: &[f64], seed: u64) -> Vec<Estimate> {
        let work = self.pairings.len() * (self.buckets + FIT_WORK);
        let resamples =
            if self.buckets > 1 { (WORK / work).clamp(RESAMPLES.0, RESAMPLES.1) } else { 1 };
        let refit = |resample: usize| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(resample as u64);
            let mut times = vec![0; self.buckets];
            (0..self.buckets).for_each(|_| times[rng.random_range(0..self.buckets)] += 1);
            fit(self.meetings(&times), best)
        };
        let fits: Vec<Vec<f64>> = (0..resamples).into_par_iter().map(refit).collect();
        let tail = resamples.saturating_sub(1) / 40;
        let pairs = self.pairings.iter().map(|(.., pairing)| pairing.evidence.pairs.pairs()).sum();
        let t_factor = t_factor(self.buckets, pairs);
        let estimate = |(player, &value): (usize, &f64)| {
            let mut seen: Vec<f64> = fits.iter().map(|ratings| ratings[player]).collect();
            seen.sort_unstable_by(f64::total_cmp);
            let (low, high) = (seen[tail], seen[resamples - 1 - tail]);
            // Resampling takes every opening for new evidence, which a repeated game is not.
            let factor = t_factor / self.evidence_of(player).distinct_share().sqrt();
            let widened = |margin: f64| (factor * margin).min(MAX_ELO).max(margin).max(0.0);
            Estimate {
                value,
                low: value - widened(value - low),
                high: value + widened(high - value),
            }
        };
        best.iter().enumerate().map(estimate).collect()
    }

    /// A bootstrap interval is too narrow for results that never vary, or for few openings.
    /// There, the player's interval grows to hold every rating that its own score allows.
    fn widen(&self, best: &[f64], ratings: &mut [Estimate]) {
        let shifts_of = |player| self.shifts(player, best).map(move |shift| (player, shift));
        let mut shifts: Vec<_> = (0..best.len()).flat_map(shifts_of).collect();
        shifts.sort_by(|a, b| a.1.total_cmp(&b.1));
        // The mean stays 0, so when one player shifts, everyone moves a little the other way.
        let recoil = |shift: f64| -shift / best.len() as f64;
        let mut reach = |player: usize, offset: f64| {
            let rating = &mut ratings[player];
            let end = rating.value + offset;
            (rating.low, rating.high) = (rating.low.min(end), rating.high.max(end));
        };
        shifts.iter().for_each(|&(player, shift)| reach(player, shift + recoil(shift)));
        for player in 0..best.len() {
            let others = || shifts.iter().filter(move |&&(other, _)| other != player);
            let extremes = others().next().into_iter().chain(others().next_back());
            extremes.for_each(|&(_, shift)| reach(player, recoil(shift)));
        }
    }

    /// How far from its best rating a player's own score allows it to be, down and up. There are
    /// none where the bootstrap can be trusted.
    fn shifts(&self, player: usize, best: &[f64]) -> impl Iterator<Item = f64> + use<> {
        let own = self.evidence_of(player);
        let is_trusted = own.is_normal() && self.buckets as u64 >= NORMAL_FROM;
        let shifts = (!is_trusted).then(|| {
            let opposition: Vec<_> = (self.matches_of(player))
                .map(|(opponent, evidence)| (best[opponent], evidence.pairs.pairs() as f64))
                .collect();
            let Estimate { low, high, .. } = own.elo();
            [low, high].map(|end| performance(end, &opposition) - best[player])
        });
        shifts.into_iter().flatten()
    }
}

/// A performance rating: the one that would give, against these opponents, the score that an Elo
/// `lead` stands for. Each opponent is a rating and a number of pairs.
fn performance(lead: f64, opposition: &[(f64, f64)]) -> f64 {
    let reach = opposition.iter().fold(0.0, |far, (rating, _)| rating.abs().max(far)) + MAX_ELO;
    let score = expected_score(lead);
    let surplus = |own: f64| -> f64 {
        opposition
            .iter()
            .map(|(rating, pairs)| pairs * (score - expected_score(own - rating)))
            .sum()
    };
    bisect(-reach, reach, |own| surplus(own) > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::GameScore::{Draw, Loss, Win};
    use crate::stats::PairScore;

    fn round_robin(
        players: usize,
        openings: usize,
        score: impl Fn(usize) -> PairScore,
    ) -> Crosstable {
        let mut table = Crosstable::new(players);
        for (a, b) in (0..players).flat_map(|b| (0..b).map(move |a| (a, b))) {
            (0..openings).for_each(|opening| table.add(a, b, opening, score(opening)));
        }
        table
    }

    fn mixed(opening: usize) -> PairScore {
        let luck = ChaCha8Rng::seed_from_u64(opening as u64).random_range(0..12);
        PairScore([Win, Win, Draw, Loss][luck % 4], [Win, Draw, Loss][luck % 3])
    }

    #[test]
    fn results_that_never_vary_have_finite_intervals_of_some_width() {
        for score in [PairScore(Win, Win), PairScore(Draw, Draw), PairScore(Loss, Loss)] {
            for (players, openings) in [(2, 1), (2, 3000), (3, 100), (30, 1)] {
                let ratings = round_robin(players, openings, |_| score).ratings(1);
                assert!(ratings.iter().map(|rating| rating.value).sum::<f64>().abs() < 1e-6);
                for Estimate { value, low, high } in ratings {
                    assert!(low < value && value < high, "{players} {openings} {score:?}");
                    assert!((0.1..1e4).contains(&(high - low)), "{players} {openings} {score:?}");
                }
            }
        }
    }

    #[test]
    fn unbeaten_players_keep_their_order() {
        let ratings = round_robin(6, 4, |_| PairScore(Win, Win)).ratings(1);
        assert!(ratings.is_sorted_by(|a, b| a.value > b.value + 100.0), "{ratings:?}");
    }

    #[test]
    fn two_players_share_their_matchs_interval() {
        for openings in [24, 600, 2400] {
            let table = round_robin(2, openings, mixed);
            let (rating, lead) = (table.ratings(1)[0], table.pairings[&(0, 1)].evidence.elo());
            assert!((2.0 * rating.value - lead.value).abs() < 0.01);
            let widths = 2.0 * (rating.high - rating.low) / (lead.high - lead.low);
            assert!((widths - 1.0).abs() < 1e-9, "{openings}: {rating:?} against {lead:?}");
        }
    }

    #[test]
    fn repeated_games_widen_ratings_and_scores_alike() {
        let distinct = round_robin(3, 600, mixed);
        let mut repeated = distinct.clone();
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            repeated.set_repeats(a, b, 900);
        }
        let width = |table: &Crosstable| {
            [table.ratings(1)[0], table.scores()[0]].map(|figure| figure.high - figure.low)
        };
        for (wide, narrow) in width(&repeated).into_iter().zip(width(&distinct)) {
            assert!((wide / narrow - 2.0).abs() < 1e-6, "{wide} against {narrow}");
        }
    }

    #[test]
    fn the_seed_alone_decides_the_interval() {
        let table = round_robin(3, 120, mixed);
        assert_eq!(table.ratings(7), table.ratings(7));
        assert_ne!(table.ratings(7), table.ratings(8));
    }

    #[test]
    fn a_player_without_games_could_be_of_any_strength() {
        let mut table = Crosstable::new(3);
        table.add(0, 2, 0, PairScore(Win, Draw));
        let ratings = table.ratings(1);
        assert_eq!(ratings[1], Estimate { value: 0.0, low: -MAX_ELO, high: MAX_ELO });
        assert!((ratings[0].value - 95.42).abs() < 0.01);
    }
}

//! Seeded simulations of matches whose truth is known. `--nocapture` shows their figures.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::GameScore::{Draw, Loss, Win};
use super::elo::{elo, expected_score};
use super::pentanomial::PAIR_SCORES;
use super::*;

/// The chance of each pair score.
#[derive(Clone, Copy)]
struct Odds([f64; 5]);

const EVEN: Odds = Odds([0.1, 0.2, 0.4, 0.2, 0.1]);

impl Odds {
    /// Pairs of independent games with this Elo lead, in which a share of the play is drawn.
    fn with_lead(lead: f64, drawishness: f64) -> Self {
        let score = expected_score(lead);
        let draw = drawishness * 2.0 * score.min(1.0 - score);
        let (win, loss) = (score - draw / 2.0, 1.0 - score - draw / 2.0);
        let level = draw * draw + 2.0 * win * loss;
        Self([loss * loss, 2.0 * loss * draw, level, 2.0 * win * draw, win * win])
    }

    fn elo(self) -> f64 {
        elo(self.0.iter().zip(PAIR_SCORES).map(|(chance, score)| chance * score).sum())
    }

    fn play(self, rng: &mut ChaCha8Rng) -> PairScore {
        let mut left: f64 = rng.random();
        let kind = self.0.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        let kind = kind.unwrap_or(4);
        PairScore([Loss, Draw, Win][kind / 2], [Loss, Draw, Win][kind.div_ceil(2)])
    }
}

fn covers(estimate: Estimate, truth: f64) -> bool {
    (estimate.low..=estimate.high).contains(&truth)
}

/// How often, in percent, a seeded trial comes out true.
fn rate(trials: usize, mut trial: impl FnMut(&mut ChaCha8Rng) -> bool) -> f64 {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    100.0 * (0..trials).filter(|_| trial(&mut rng)).count() as f64 / trials as f64
}

fn coverage(odds: Odds, pairs: usize) -> f64 {
    rate(4000, |rng| {
        let mut counts = Evidence::default();
        (0..pairs).for_each(|_| counts.pairs.add(odds.play(rng)));
        covers(counts.elo(), odds.elo())
    })
}

#[test]
fn intervals_cover_short_lopsided_and_drawish_matches() {
    for (name, odds) in [
        ("even", EVEN),
        ("won or lost in pairs", Odds([0.4, 0.0, 0.0, 0.0, 0.6])),
        ("lopsided, 400 Elo", Odds::with_lead(400.0, 0.5)),
        ("lopsided, 800 Elo", Odds::with_lead(800.0, 0.5)),
        ("rare upsets", Odds([0.03, 0.0, 0.0, 0.0, 0.97])),
        ("drawish, 85%", Odds([0.0, 0.05, 0.85, 0.09, 0.01])),
        ("drawish, 98%", Odds([0.0, 0.0, 0.98, 0.02, 0.0])),
    ] {
        let found = [1, 5, 20, 50, 100, 156].map(|pairs| coverage(odds, pairs));
        println!("{name}, 1, 5, 20, 50, 100 and 156 pairs: {found:.1?}");
        assert!(found.iter().all(|&percent| percent >= 93.0), "{name}: {found:?}");
    }
}

#[test]
fn intervals_of_long_even_matches_are_no_wider_than_they_need_be() {
    for (name, odds) in [("even", EVEN), ("even, 92% drawn", Odds([0.0, 0.04, 0.92, 0.04, 0.0]))] {
        let found = coverage(odds, 2000);
        println!("{name}, 2000 pairs: {found:.1}");
        assert!((93.0..=97.0).contains(&found), "{name}: {found}");
    }
}

#[test]
fn sprt_keeps_its_error_rates() {
    for (elo0, elo1, drawishness) in [(0.0, 50.0, 0.4), (0.0, 30.0, 0.9), (300.0, 450.0, 0.4)] {
        let test = Sprt { elo0, elo1 };
        let wrong = [(elo0, Hypothesis::H1), (elo1, Hypothesis::H0)].map(|(truth, mistake)| {
            let odds = Odds::with_lead(truth, drawishness);
            rate(1000, |rng| {
                let mut counts = Evidence::default();
                let verdict = std::iter::repeat(()).find_map(|()| {
                    counts.pairs.add(odds.play(rng));
                    test.verdict(counts)
                });
                verdict == Some(mistake)
            })
        });
        println!("SPRT of {elo0} against {elo1}, wrong H1 and wrong H0: {wrong:.1?}");
        // 5%, and two standard errors of a thousand trials.
        assert!(wrong.iter().all(|&percent| percent <= 6.4), "{test:?}: {wrong:?}");
    }
}

#[test]
fn rating_intervals_cover_the_truth() {
    let (close, runaway) = ([60.0, 0.0, -60.0], [600.0, -250.0, -350.0]);
    for (truth, openings) in [(close, 1), (close, 10), (runaway, 10), (close, 100)] {
        let mut covered = Vec::new();
        let found = rate(450, |rng| {
            if covered.is_empty() {
                let ratings = tournament(truth, openings, rng).ratings(1);
                covered.extend(ratings.into_iter().zip(truth).map(|(seen, elo)| covers(seen, elo)));
            }
            covered.pop() == Some(true)
        });
        println!("ratings {truth:?}, {openings} openings: {found:.1}");
        assert!(found >= 93.0, "{truth:?} {openings}: {found}");
    }
}

/// A class's entries often differ so little that they play an opening alike.
#[test]
fn intervals_cover_the_truth_when_an_opening_goes_the_same_way_against_everyone() {
    for openings in [2, 3, 5, 10, 20] {
        let table = |rng: &mut ChaCha8Rng| {
            let mut table = Crosstable::new(13);
            for opening in 0..openings {
                let (usual, other) = (EVEN.play(rng), EVEN.play(rng));
                (1..13).for_each(|b| table.add(0, b, opening, if b < 10 { usual } else { other }));
            }
            table
        };
        let scores = rate(1000, |rng| covers(table(rng).scores()[0], 0.5));
        let ratings = rate(400, |rng| covers(table(rng).ratings(1)[0], 0.0));
        println!("near copies, {openings} openings: scores {scores:.1}, ratings {ratings:.1}");
        assert!(scores >= 93.0 && ratings >= 93.0, "{openings}: {scores} and {ratings}");
    }
}

fn tournament(truth: [f64; 3], openings: usize, rng: &mut ChaCha8Rng) -> Crosstable {
    let mut table = Crosstable::new(truth.len());
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        let odds = Odds::with_lead(truth[a] - truth[b], 0.4);
        (0..openings).for_each(|opening| table.add(a, b, opening, odds.play(rng)));
    }
    table
}

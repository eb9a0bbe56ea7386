//! The sequential test of whether an entry's true score reaches a pass score.
//!
//! It is a test by betting (Waudby-Smith and Ramdas, 2024). Imagine staking part of a purse on each
//! pair of games, at odds that are fair if the true score is the pass score. If the true score is
//! no higher, the chance that the purse ever grows twentyfold is at most 1 in 20 (Ville's
//! inequality). That holds however often we look, and whatever the mix of wins, draws and losses,
//! so it needs no normal approximation, which would fail near a score of 0 or 1.

use serde::Serialize;

use super::elo::Estimate;
use super::pentanomial::{PAIR_SCORES, Pentanomial};
use super::roots::bisect;

/// The purse is split evenly among bettors who each stake one of these shares of what they have.
/// Bold ones find a large gap soonest, and careful ones a small gap.
const STAKES: [f64; 5] = [1.0, 0.5, 0.25, 0.125, 0.0625];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PassVerdict {
    Pass,
    Fail,
    /// The games ran out before the test could tell, so the score decided.
    BorderlinePass,
    BorderlineFail,
}

impl PassVerdict {
    pub fn passes(self) -> bool {
        matches!(self, Self::Pass | Self::BorderlinePass)
    }

    pub fn is_borderline(self) -> bool {
        matches!(self, Self::BorderlinePass | Self::BorderlineFail)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassTest {
    /// A share of the points, from 0 to 1.
    pub pass: f64,
}

impl PassTest {
    /// A verdict that is not borderline is wrong at most one time in this many.
    pub const ODDS: u32 = 20;
    /// The most often, in hundredths, that such a verdict is wrong in the simulation below.
    pub const SIMULATED_ERROR_PERCENT: u32 = 2;

    /// What the games show, if they show either side yet.
    pub fn verdict(self, pairs: Pentanomial) -> Option<PassVerdict> {
        if self.pass == 0.0 || shows_above(pairs, self.pass) {
            Some(PassVerdict::Pass)
        } else {
            shows_above(pairs.reversed(), 1.0 - self.pass).then_some(PassVerdict::Fail)
        }
    }

    /// The verdict when no more games can be played.
    pub fn last_verdict(self, pairs: Pentanomial) -> PassVerdict {
        self.verdict(pairs).unwrap_or(match pairs.mean() >= self.pass {
            // No games could prove a true score of 1, so that pass score asks for a win in each.
            true if self.pass == 1.0 => PassVerdict::Pass,
            true => PassVerdict::BorderlinePass,
            false => PassVerdict::BorderlineFail,
        })
    }

    /// The score, with the range of pass scores for which the test cannot yet tell.
    pub fn score(pairs: Pentanomial) -> Estimate {
        let lowest = |pairs: Pentanomial| bisect(0.0, pairs.mean(), |it| shows_above(pairs, it));
        let value = pairs.mean();
        Estimate { value, low: lowest(pairs), high: (1.0 - lowest(pairs.reversed())).max(value) }
    }
}

fn shows_above(pairs: Pentanomial, level: f64) -> bool {
    if level == 0.0 {
        return pairs.mean() > 0.0;
    }
    let growth = |stake: f64| {
        let seen = pairs.0.into_iter().zip(PAIR_SCORES).filter(|&(count, _)| count > 0);
        let logs = seen.map(|(n, score)| n as f64 * libm::log1p(stake * (score / level - 1.0)));
        libm::exp(logs.sum())
    };
    STAKES.map(growth).iter().sum::<f64>() / STAKES.len() as f64 >= PassTest::ODDS.into()
}

/// How many pairs have been played at each look: `first`, then twice as many each time, up to `most`.
pub fn looks(first: usize, most: usize) -> Vec<usize> {
    let next = |&pairs: &usize| (pairs < most).then(|| most.min(2 * pairs));
    std::iter::successors(Some(first.min(most)), next).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    const RUNS: u32 = 1_000;

    /// The chances of a pair's five scores, for games that are each won or lost by themselves.
    fn independent(score: f64) -> [f64; 5] {
        [(1.0 - score).powi(2), 0.0, 2.0 * score * (1.0 - score), 0.0, score * score]
    }

    /// Both games of a pair go the same way, which gives the widest spread that there can be.
    fn all_or_nothing(score: f64) -> [f64; 5] {
        [1.0 - score, 0.0, 0.0, 0.0, score]
    }

    /// The verdicts of many simulated entries, with `games = 100` and `max_games = 1000`.
    fn verdicts(chances: [f64; 5], pass: f64) -> Vec<PassVerdict> {
        let (test, mut rng) = (PassTest { pass }, ChaCha8Rng::seed_from_u64(1));
        let table: Vec<usize> = (0..5)
            .flat_map(|kind| vec![kind; (chances[kind] * 10_000.0).round() as usize])
            .collect();
        let mut entry = || {
            let mut pairs = Pentanomial::default();
            for look in looks(50, 500) {
                // Four draws from each random number keep an unoptimised build quick.
                let mut bits = 0;
                for draw in 0..look - pairs.pairs() as usize {
                    bits = if draw % 4 == 0 { rng.random::<u64>() } else { bits >> 16 };
                    pairs.0[table[((bits & 0xffff) as usize * table.len()) >> 16]] += 1;
                }
                if let Some(verdict) = test.verdict(pairs) {
                    return verdict;
                }
            }
            test.last_verdict(pairs)
        };
        (0..RUNS).map(|_| entry()).collect()
    }

    fn percent(verdicts: &[PassVerdict], is_counted: impl Fn(PassVerdict) -> bool) -> f64 {
        100.0 * verdicts.iter().filter(|&&it| is_counted(it)).count() as f64 / f64::from(RUNS)
    }

    /// An entry at the pass score itself is the worst case: the least step would make either
    /// verdict wrong.
    #[test]
    fn a_sure_verdict_is_wrong_no_more_often_than_is_stated() {
        let drawish = [0.01, 0.1, 0.78, 0.1, 0.01];
        let rarely_routed = [0.04, 0.0, 0.0, 0.24, 0.72];
        let mut cases = vec![(drawish, 0.5), (rarely_routed, 0.9)];
        for pass in [0.5, 0.9, 0.99] {
            cases.extend([(independent(pass), pass), (all_or_nothing(pass), pass)]);
        }
        for (chances, pass) in cases {
            let found = verdicts(chances, pass);
            for sure in [PassVerdict::Pass, PassVerdict::Fail] {
                let wrong = percent(&found, |it| it == sure);
                assert!(wrong <= PassTest::SIMULATED_ERROR_PERCENT.into(), "{chances:?}: {wrong}%");
            }
        }
    }

    /// The table in the instructor's guide.
    #[test]
    fn an_entry_away_from_the_pass_score_gets_the_right_mark() {
        let manual = include_str!("../../../docs/grading.md");
        let cases = [(0.5, 0.52), (0.5, 0.55), (0.5, 0.6), (0.9, 0.88), (0.9, 0.95), (1.0, 0.99)];
        let rows = cases.map(|(pass, score)| {
            let found = verdicts(independent(score), pass);
            let wrong = percent(&found, |it| it.passes() != (score >= pass));
            let borderline = percent(&found, PassVerdict::is_borderline);
            format!("| {pass} | {score} | {wrong:.1}% | {borderline:.1}% |")
        });
        assert!(manual.contains(&rows.join("\n")), "{}", rows.join("\n"));
    }

    #[test]
    fn a_pass_score_of_one_asks_for_every_game_and_one_of_zero_for_none() {
        let (all, none) = (PassTest { pass: 1.0 }, PassTest { pass: 0.0 });
        assert_eq!(all.verdict(Pentanomial([0, 0, 0, 0, 500])), None);
        assert_eq!(all.last_verdict(Pentanomial([0, 0, 0, 0, 500])), PassVerdict::Pass);
        assert_eq!(all.verdict(Pentanomial([0, 0, 0, 1, 499])), Some(PassVerdict::Fail));
        assert_eq!(none.verdict(Pentanomial([50, 0, 0, 0, 0])), Some(PassVerdict::Pass));
    }

    #[test]
    fn a_few_wins_prove_little_and_the_pass_score_itself_passes() {
        let test = PassTest { pass: 0.9 };
        assert_eq!(test.verdict(Pentanomial([0, 0, 0, 0, 10])), None);
        assert_eq!(test.verdict(Pentanomial([0, 0, 0, 0, 50])), Some(PassVerdict::Pass));
        assert_eq!(
            test.last_verdict(Pentanomial([0, 0, 100, 0, 400])),
            PassVerdict::BorderlinePass
        );
        assert_eq!(
            test.last_verdict(Pentanomial([0, 0, 100, 1, 399])),
            PassVerdict::BorderlineFail
        );
    }

    #[test]
    fn the_interval_holds_just_the_pass_scores_that_cannot_be_told() {
        for counts in [[3, 5, 20, 12, 10], [0, 0, 0, 0, 50], [50, 0, 0, 0, 0], [0, 0, 1, 0, 0]] {
            let Estimate { low, high, .. } = PassTest::score(Pentanomial(counts));
            for pass in (1..100).map(|hundredths| f64::from(hundredths) / 100.0) {
                let is_open = PassTest { pass }.verdict(Pentanomial(counts)).is_none();
                assert_eq!(is_open, (low..=high).contains(&pass), "{counts:?} at {pass}");
            }
        }
    }

    #[test]
    fn the_games_double_up_to_the_most() {
        assert_eq!(looks(50, 500), [50, 100, 200, 400, 500]);
        assert_eq!(looks(50, 50), [50]);
    }
}

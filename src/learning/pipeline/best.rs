//! Keeps the best of the versions that a job makes, one in each round.
//!
//! Each round's version plays a short test match. Those are too short to rank the versions, so the
//! one that scored most only earns a longer match against the last: the play-off.

use anyhow::Result;
use plylab_experiment::{Event, Outlook};
use plylab_play::Entrant;
use serde::{Deserialize, Serialize};

use super::sparring::Sparring;

const MOST_TEST_PAIRS: u64 = 200;
/// A challenger wins a match only if the result makes it this likely to be the stronger.
const CONFIDENCE: f64 = 0.75;

/// A script's numbers as some round left them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot<T> {
    /// Counted from 1.
    pub round: u64,
    /// Its score in that round's test, from 0 to 1.
    pub score: f64,
    pub numbers: Vec<T>,
}

impl<T> Snapshot<T> {
    /// Becomes `best` unless that scored more.
    pub fn keep_if_best(self, best: &mut Option<Self>) {
        if best.as_ref().is_none_or(|best| self.score >= best.score) {
            *best = Some(self);
        }
    }
}

/// The pairs of games in a round's test match, in a job that learns from this many `games`.
pub fn test_pairs(games: u64, rounds: u64) -> u64 {
    (games / (80 * rounds)).clamp(10, MOST_TEST_PAIRS)
}

/// The `best` of the tests, if it beats the `last` numbers. `games` is the job's budget.
pub fn play_off<T: PartialEq>(
    best: Option<Snapshot<T>>,
    last: &[T],
    load: impl Fn(&[T]) -> Result<Entrant>,
    sparring: &Sparring<'_>,
    games: u64,
) -> Result<Option<Snapshot<T>>> {
    let Some(best) = best.filter(|best| best.numbers != last) else { return Ok(None) };
    let note = format!("Round {} tested best, so its version plays the last round's.", best.round);
    let players = [load(&best.numbers)?, load(last)?];
    Ok(wins_match(players.each_ref(), sparring, games, &note)?.then_some(best))
}

/// Whether a match shows that the first player is probably the stronger. Its length follows
/// `games`, the job's budget, and the `note` announces it.
pub fn wins_match(
    players: [&Entrant; 2],
    sparring: &Sparring<'_>,
    games: u64,
    note: &str,
) -> Result<bool> {
    let pairs = (games / 20).clamp(100, 500).min(sparring.seen.len() as u64);
    let listener = sparring.listener;
    listener.hear(Event::Ended);
    listener.note(note);
    listener.hear(Event::Began { games: 2 * pairs, outlook: Outlook::Unknown });
    // The rounds' tests played the first openings, so this match begins after them.
    let (results, _) = sparring.play(players, MOST_TEST_PAIRS, pairs, 0)?;
    Ok(results.los() > CONFIDENCE)
}

#[cfg(test)]
mod tests {
    use plylab_engine::search::Interrupt;
    use plylab_experiment::{Conditions, Openings, Runner};
    use plylab_play::{Host, PlayerSpec, Venue};

    use super::*;

    #[test]
    fn an_earlier_version_is_kept_only_if_it_beats_the_last() {
        let conditions = Conditions::default();
        let rules = conditions.rules().unwrap();
        let openings = &Openings::auto(rules, rules.start(), 1, 20).unwrap();
        let runner = &Runner::new(Some(1), Interrupt::default()).unwrap();
        let sparring = Sparring { openings, seen: 0..20, runner, listener: &() };
        let load = |depth: &[u32]| {
            let player = PlayerSpec::parse(&format!("material,depth={}", depth[0]))?;
            conditions.loader(&Host::for_tests(), Venue::Lab)?.load(&player, &drop)
        };
        let mut best = None;
        for (round, score, depth) in [(1, 0.6, 1), (2, 0.8, 3), (3, 0.7, 2)] {
            Snapshot { round, score, numbers: vec![depth] }.keep_if_best(&mut best);
        }
        let winner = |last| play_off(best.clone(), &[last], load, &sparring, 0).unwrap();
        assert_eq!(winner(1).map(|version| version.round), Some(2));
        assert!(winner(3).is_none() && winner(5).is_none());
    }
}

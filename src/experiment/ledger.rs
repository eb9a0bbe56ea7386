//! Which games have been played, and whether that is enough.

use plylab_engine::board::Side;
use plylab_engine::rules::Outcome;

use super::record::{Manifest, SprtBounds};
use crate::stats::{GameScore, PairScore, Pentanomial, Sprt};

#[derive(Clone)]
pub struct Ledger {
    /// By game number, less one.
    outcomes: Vec<Option<Outcome>>,
    played: u64,
    planned: u64,
    test: Option<Test>,
}

/// A sequential test reads only the unbroken run of pairs from the first, so it stops at the same
/// game whatever order the games end in.
#[derive(Clone)]
struct Test {
    sprt: Sprt,
    pairs: Pentanomial,
    decided: bool,
}

impl Ledger {
    pub fn new(manifest: &Manifest) -> Self {
        let test = manifest.sprt.map(|SprtBounds { elo0, elo1 }| Test {
            sprt: Sprt { elo0, elo1 },
            pairs: Pentanomial::default(),
            decided: false,
        });
        let outcomes = vec![None; manifest.schedule().games() as usize];
        Self { outcomes, played: 0, planned: manifest.planned_games(), test }
    }

    pub fn has(&self, game: u64) -> bool {
        self.outcomes[game as usize - 1].is_some()
    }

    pub fn played(&self) -> u64 {
        self.played
    }

    pub fn enter(&mut self, game: u64, outcome: Outcome) {
        self.outcomes[game as usize - 1] = Some(outcome);
        self.played += 1;
        let Some(test) = self.test.as_mut().filter(|test| !test.decided) else { return };
        for pair in self.outcomes[2 * test.pairs.pairs() as usize..].chunks(2) {
            let &[Some(as_top), Some(as_bottom)] = pair else { break };
            test.pairs.add(PairScore(score(as_top, Side::Top), score(as_bottom, Side::Bottom)));
            test.decided = test.sprt.verdict(test.pairs).is_some();
            if test.decided {
                break;
            }
        }
    }

    /// The game at which a sequential test was decided.
    pub fn decided_at(&self) -> Option<u64> {
        self.test.as_ref().filter(|test| test.decided).map(|test| 2 * test.pairs.pairs())
    }

    /// The last game that counts; later ones were played only while an earlier one dragged on.
    pub fn last_game(&self) -> u64 {
        self.decided_at().unwrap_or(self.outcomes.len() as u64)
    }

    pub fn is_finished(&self) -> bool {
        self.played == self.planned || self.decided_at().is_some()
    }
}

pub fn score(outcome: Outcome, side: Side) -> GameScore {
    match outcome.winner {
        None => GameScore::Draw,
        Some(winner) if winner == side => GameScore::Win,
        Some(_) => GameScore::Loss,
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::Reason;
    use plylab_engine::testing::seeded;
    use proptest::prelude::*;

    use super::super::record::testing::manifest;
    use super::*;

    /// The first player wins two games in three.
    fn decided_at(order: impl IntoIterator<Item = u64>) -> Option<u64> {
        let sprt = Some(SprtBounds { elo0: 0.0, elo1: 50.0 });
        let mut ledger = Ledger::new(&Manifest { sprt, ..manifest(&["a", "b"], 100) });
        for game in order {
            let winner = Some(Side::from_top((game % 2 == 1) == (game % 3 > 0)));
            ledger.enter(game, Outcome { winner, reason: Reason::Blocked });
        }
        ledger.decided_at()
    }

    #[test]
    fn a_gap_holds_the_verdict_back() {
        assert_eq!(decided_at(2..=200), None);
    }

    proptest! {
        #![proptest_config(seeded(16))]

        #[test]
        fn a_test_stops_at_the_same_game_in_any_order(
            order in Just((1..=200).collect::<Vec<u64>>()).prop_shuffle()
        ) {
            let stop = decided_at(order).unwrap();
            prop_assert_eq!(decided_at(1..=stop), Some(stop));
            prop_assert_eq!(decided_at(1..stop), None);
        }
    }
}

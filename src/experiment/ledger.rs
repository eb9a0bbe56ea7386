//! Which games have been played, and whether that is enough.

use std::collections::HashMap;

use anyhow::Result;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Rules};

use super::grading::Judging;
use super::record::{Contents, Fixture, GameRecord, Manifest, Record, SprtBounds};
use super::repeats::{GamePath, Repeats};
use crate::stats::{Evidence, PairScore, Sprt, score};

#[derive(Clone)]
pub struct Ledger {
    /// By game number, less one.
    is_played: Vec<bool>,
    played: u64,
    planned: u64,
    test: Option<SequentialTest>,
    judging: Option<Judging>,
}

impl Ledger {
    pub fn new(manifest: &Manifest) -> Self {
        let test = manifest.sprt.map(|bounds| SequentialTest::new(bounds, manifest));
        let is_played = vec![false; manifest.schedule().games() as usize];
        let judging = manifest.grading().map(|grading| Judging::new(grading, manifest));
        Self { is_played, played: 0, planned: manifest.planned_games(), test, judging }
    }

    /// Whether a game is still to be played, or may yet have to be.
    pub fn wants(&self, game: u64) -> bool {
        !self.is_played[game as usize - 1] && self.counts(game)
    }

    /// Whether a game is to be played now. Under a rubric, the rest wait on these games' results.
    pub fn is_due(&self, fixture: &Fixture) -> bool {
        !self.is_played[fixture.game as usize - 1]
            && self.judging.as_ref().is_none_or(|judging| judging.needs(fixture))
    }

    /// Whether a game must not be kept, because a rubric's opponent forfeited it.
    pub fn is_void(&self, game: &GameRecord) -> bool {
        self.judging.is_some() && Judging::is_void(game)
    }

    /// Under a rubric, how many pairings have no verdict yet.
    pub fn undecided(&self) -> Option<usize> {
        self.judging.as_ref().map(Judging::undecided)
    }

    pub fn played(&self) -> u64 {
        self.played
    }

    /// Fails if a sequential test finds that the game's moves are illegal.
    pub fn enter(&mut self, game: &GameRecord) -> Result<()> {
        if let Some(test) = self.test.as_mut().filter(|test| !test.is_decided) {
            test.enter(game)?;
        }
        self.judging.iter_mut().for_each(|judging| judging.enter(game));
        self.is_played[game.fixture.game as usize - 1] = true;
        self.played += 1;
        Ok(())
    }

    /// The game at which a sequential test was decided.
    pub fn decided_at(&self) -> Option<u64> {
        self.test.as_ref().filter(|test| test.is_decided).map(|test| test.evidence.games())
    }

    /// A game does not count if a verdict came before it. It was played only while an earlier one
    /// dragged on, or carried over.
    pub fn counts(&self, game: u64) -> bool {
        self.decided_at().is_none_or(|last| game <= last)
            && self.judging.as_ref().is_none_or(|judging| judging.may_need(game))
    }

    /// Whether a finished run has games that do not count.
    pub fn has_surplus(&self) -> bool {
        let judged = self.judging.as_ref().map(Judging::judged_games);
        judged.or(self.decided_at()).is_some_and(|games| games < self.played)
    }

    pub fn is_finished(&self) -> bool {
        self.played == self.planned || self.decided_at().is_some() || self.undecided() == Some(0)
    }
}

/// Whether a results folder has every game, or every measurement, that it needs.
pub fn is_finished(record: &Record) -> Result<bool> {
    match record.manifest.contents() {
        Contents::Games => {
            let mut ledger = Ledger::new(&record.manifest);
            record.games()?.try_for_each(|game| ledger.enter(&game?))?;
            Ok(ledger.is_finished())
        }
        Contents::Measurements(measurements) => Ok(measurements.is_finished()),
    }
}

/// Reads only the unbroken run of pairs from the first, so it stops at the same game whatever
/// order the games end in.
#[derive(Clone)]
struct SequentialTest {
    sprt: Sprt,
    rules: Rules,
    /// The games that came before their turn, by number.
    waiting: HashMap<u64, (Outcome, GamePath)>,
    repeats: Repeats,
    /// The pairs read so far. Their repeats are counted only now and then, so may be too few.
    evidence: Evidence,
    is_decided: bool,
}

impl SequentialTest {
    fn new(SprtBounds { elo0, elo1 }: SprtBounds, manifest: &Manifest) -> Self {
        Self {
            sprt: Sprt { elo0, elo1 },
            rules: manifest.variants[0].rules,
            waiting: HashMap::new(),
            repeats: Repeats::in_run(manifest),
            evidence: Evidence::default(),
            is_decided: false,
        }
    }

    fn enter(&mut self, game: &GameRecord) -> Result<()> {
        let path = match self.repeats.compares(game.fixture.opening) {
            true => GamePath::of(&game.playout(self.rules)?, game.opening_plies),
            false => GamePath::default(),
        };
        self.waiting.insert(game.fixture.game, (game.outcome, path));
        while !self.is_decided
            && let Some([(as_top, top_path), (as_bottom, bottom_path)]) = self.next_pair()
        {
            self.repeats.add(self.evidence.pairs.pairs() as usize, [top_path, bottom_path]);
            let pair = PairScore(score(as_top, Side::Top), score(as_bottom, Side::Bottom));
            self.evidence.pairs.add(pair);
            // Counting repeats is slow, and more of them can only delay a verdict. So they are
            // counted again only when the test would otherwise stop.
            if self.sprt.verdict(self.evidence).is_some() {
                self.evidence.repeats = self.repeats.count();
                self.is_decided = self.sprt.verdict(self.evidence).is_some();
            }
        }
        Ok(())
    }

    fn next_pair(&mut self) -> Option<[(Outcome, GamePath); 2]> {
        let [first, second] = [1, 2].map(|step| self.evidence.games() + step);
        if !self.waiting.contains_key(&second) {
            return None;
        }
        Some([self.waiting.remove(&first)?, self.waiting.remove(&second)?])
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::Reason;
    use plylab_engine::testing::seeded;
    use proptest::prelude::*;

    use super::*;
    use crate::record::testing::{self, manifest};

    /// The first player wins two games in three.
    fn decided_at(order: impl IntoIterator<Item = u64>) -> Option<u64> {
        let sprt = Some(SprtBounds { elo0: 0.0, elo1: 50.0 });
        let manifest = Manifest { sprt, ..manifest(&["a", "b"], 100) };
        let (mut ledger, schedule) = (Ledger::new(&manifest), manifest.schedule());
        for game in order {
            let winner = Some(Side::from_top((game % 2 == 1) == (game % 3 > 0)));
            let outcome = Outcome { winner, reason: Reason::Blocked };
            let unscored = testing::game(schedule.numbered(game).unwrap());
            ledger.enter(&GameRecord { outcome, ..unscored }).unwrap();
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

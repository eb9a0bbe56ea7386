//! How far each entry has got against each opponent, and whether it must play more.
//!
//! A pairing is judged only at fixed looks, each on exactly its first openings. So its verdict
//! depends on no other pairing, nor on the order in which games end.

use std::collections::HashMap;

use crate::record::{Fixture, GameRecord, Grading, Manifest, Schedule};
use crate::stats::{GameScore, PairScore, PassTest, PassVerdict, Pentanomial, looks, score};

#[derive(Clone)]
pub struct Judging {
    schedule: Schedule,
    /// The openings played by each look.
    looks: Vec<usize>,
    pairings: Vec<PairingState>,
    /// How many of this run's or this shard's pairings have no verdict.
    undecided: usize,
    /// The entry's score in each game whose other half is still to come, by the pair's number.
    halves: HashMap<u64, GameScore>,
}

#[derive(Clone)]
struct PairingState {
    test: PassTest,
    /// The entry's scores in the pairs that each look adds.
    batches: Vec<Pentanomial>,
    /// The look that it has reached, or was decided at.
    look: usize,
    verdict: Option<PassVerdict>,
}

impl PairingState {
    fn pairs(&self) -> Pentanomial {
        let mut pairs = Pentanomial::default();
        self.batches[..=self.look].iter().for_each(|&batch| pairs += batch);
        pairs
    }

    /// Takes every look whose games are all in.
    fn advance(&mut self, looks: &[usize]) {
        while self.verdict.is_none() && self.pairs().pairs() == looks[self.look] as u64 {
            self.verdict = match self.look + 1 == looks.len() {
                true => Some(self.test.last_verdict(self.pairs())),
                false => self.test.verdict(self.pairs()),
            };
            self.look += usize::from(self.verdict.is_none());
        }
    }
}

impl Judging {
    pub fn new(grading: &Grading, manifest: &Manifest) -> Self {
        let schedule = manifest.schedule();
        let looks = looks(grading.first_games as usize / 2, schedule.openings(0));
        let state = |[opponent, _]: [usize; 2]| PairingState {
            test: PassTest { pass: grading.targets[opponent].pass },
            batches: vec![Pentanomial::default(); looks.len()],
            look: 0,
            verdict: None,
        };
        let pairings = manifest.pairings().into_iter().map(state).collect();
        let undecided = manifest.planned_games() as usize / (2 * schedule.openings(0));
        Self { schedule, looks, pairings, undecided, halves: HashMap::new() }
    }

    /// Whether the opponent forfeited, which says nothing of the entry.
    pub fn is_void(game: &GameRecord) -> bool {
        let entry = game.fixture.first_side().other();
        game.outcome.reason.is_forfeit() && game.outcome.winner == Some(entry)
    }

    pub fn enter(&mut self, GameRecord { fixture, outcome, .. }: &GameRecord) {
        let this = score(*outcome, fixture.first_side().other());
        let Some(other) = self.halves.remove(&fixture.pair()) else {
            self.halves.insert(fixture.pair(), this);
            return;
        };
        let state = &mut self.pairings[fixture.pairing];
        let batch = self.looks.partition_point(|&openings| openings <= fixture.opening);
        state.batches[batch].add(PairScore(other, this));
        if state.verdict.is_none() {
            state.advance(&self.looks);
            self.undecided = self.undecided.saturating_sub(state.verdict.is_some().into());
        }
    }

    /// Whether a game is known to be needed.
    pub fn needs(&self, fixture: &Fixture) -> bool {
        fixture.opening < self.looks[self.pairings[fixture.pairing].look]
    }

    /// Whether a game is needed, or may yet be.
    pub fn may_need(&self, game: u64) -> bool {
        let may_need = |it: Fixture| self.pairings[it.pairing].verdict.is_none() || self.needs(&it);
        self.schedule.numbered(game).is_some_and(may_need)
    }

    pub fn undecided(&self) -> usize {
        self.undecided
    }

    /// The games that the verdicts so far rest on.
    pub fn judged_games(&self) -> u64 {
        let decided = self.pairings.iter().filter(|state| state.verdict.is_some());
        decided.map(|state| 2 * self.looks[state.look] as u64).sum()
    }

    /// A pairing's verdict, and the entry's scores that it rests on.
    pub fn verdict(&self, pairing: usize) -> Option<(PassVerdict, Pentanomial)> {
        let state = &self.pairings[pairing];
        Some((state.verdict?, state.pairs()))
    }
}

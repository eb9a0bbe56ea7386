//! Builds a list of openings, in which no two end in the same position.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use plylab_common::text::{Digest, counted};
use plylab_engine::board::Position;
use plylab_engine::endgames::{Oracle, won_endings};
use plylab_engine::pdn;
use plylab_engine::rules::{Playout, Rules};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::list::{Opening, Openings};

/// The three-move openings, each as its moves.
pub fn ballots() -> impl Iterator<Item = &'static str> {
    include_str!("ballots.txt").lines().filter(|line| !line.starts_with('#'))
}

pub fn ballots_fit(rules: &Rules, start: Position) -> bool {
    let usual = Rules::default();
    rules.has_same_board(&usual) && start == usual.start()
}

/// Takes openings until it has as many as are wanted.
pub struct OpeningsBuilder {
    pub openings: Openings,
    pub seed: u64,
    wanted: usize,
    /// The seeds so far, which stand for the positions that the openings end in.
    seen: HashSet<u64>,
    digest: Digest,
}

impl OpeningsBuilder {
    pub fn new(rules: Rules, seed: u64, wanted: usize) -> Self {
        let openings = Openings {
            rules,
            list: Vec::new(),
            sha256: String::new(),
            available: None,
            warnings: Vec::new(),
            faults: Vec::new(),
        };
        Self { openings, seed, wanted, seen: HashSet::new(), digest: Digest::default() }
    }

    pub fn is_full(&self) -> bool {
        self.openings.list.len() >= self.wanted
    }

    /// Adds an opening if it is unfinished and new, and there is room. It returns whether it did.
    pub fn add(&mut self, playout: &Playout) -> bool {
        let rules = self.openings.rules;
        let seed = Digest::of(&format!("{} {}", self.seed, rules.fen(playout.position()))).number();
        if self.is_full() || playout.outcome().is_some() || !self.seen.insert(seed) {
            return false;
        }
        let mut again = Playout::new(rules, *playout.start());
        let mut picks = Vec::with_capacity(playout.moves().len());
        for made in playout.moves() {
            // A game from a file may have played on past a draw.
            if again.outcome().is_some() {
                return false;
            }
            picks
                .push(again.legal_moves().iter().take_while(|&legal| legal != made).count() as u32);
            again.play(made.clone());
        }
        let start = match self.openings.list.last() {
            Some(last) if *last.start == *playout.start() => last.start.clone(),
            _ => Arc::new(*playout.start()),
        };
        self.digest.add(format!("{} {}\n", rules.fen(&start), rules.line_text(playout.moves())));
        self.openings.list.push(Opening { start, picks: picks.into(), seed });
        true
    }

    pub fn finish(self) -> Result<Openings> {
        ensure!(!self.openings.list.is_empty(), "the game is already over in every opening");
        Ok(Openings { sha256: self.digest.hex(), ..self.openings })
    }

    pub fn add_ballots(&mut self, rng: &mut ChaCha8Rng) {
        let rules = self.openings.rules;
        let mut ballots: Vec<_> = ballots().collect();
        ballots.shuffle(rng);
        for ballot in ballots {
            let mut playout = Playout::new(rules, rules.start());
            for text in ballot.split(' ') {
                playout.play(rules.read_move(playout.position(), text).expect("ballots are legal"));
            }
            self.add(&playout);
        }
    }

    pub fn add_won_endings(&mut self, oracle: &Oracle, rng: ChaCha8Rng) -> Result<()> {
        let rules = self.openings.rules;
        for position in won_endings(oracle, rules, rng).take(self.wanted) {
            self.add(&Playout::new(rules, position));
        }
        ensure!(!self.openings.list.is_empty(), "no quiet ending is sure to be won in {rules}");
        Ok(())
    }

    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let file = pdn::read_openings(path, self.openings.rules)?;
        let named = |remark: &dyn fmt::Display| format!("{}: {remark}", path.display());
        self.openings.warnings.extend(file.lost_letters.map(|lost| lost.warning()));
        self.openings.faults.extend(file.faults.iter().map(|fault| named(fault)));
        self.openings.warnings.extend(file.warnings.iter().map(|warning| named(warning)));
        let unfit = file.openings.iter().filter(|game| !self.is_full() && !self.add(game)).count();
        if unfit > 0 {
            let unfit = counted(unfit as u64, "opening");
            let remark =
                format!("passed over {unfit} already finished, or ending like an earlier one");
            self.openings.warnings.push(named(&remark));
        }
        let mut all = Self::new(self.openings.rules, self.seed, usize::MAX);
        self.openings.available = Some(file.openings.iter().filter(|game| all.add(game)).count());
        Ok(())
    }
}

//! The labelled positions to train on, and those that are held out to test the result.

use std::io::Write;

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::Digest;
use plylab_engine::rules::{Playout, Rules};

use crate::samples::{Sample, Samples};

/// One game in this many is held out. It is held out whole, since its positions are alike.
const HELD_OUT: u64 = 20;
/// When a trained script is trained again, the held-out games decide how far its weights move. A
/// few cannot tell, so more of the first games are held out.
const HELD_OUT_WHEN_RETRAINING: u64 = 5;
const FIRST_GAMES: u64 = 5_000;

pub struct Dataset {
    pub rules: Rules,
    pub training: Samples,
    pub held_out: Samples,
    /// How many were ever added, counting those that have since been dropped.
    pub games: u64,
    pub positions: u64,
    is_retraining: bool,
}

impl Dataset {
    pub fn new(rules: Rules, is_retraining: bool) -> Self {
        let [training, held_out] = [(); 2].map(|()| Samples::new(&rules));
        Self { rules, training, held_out, games: 0, positions: 0, is_retraining }
    }

    pub fn add_game(&mut self, samples: impl IntoIterator<Item = Sample>) {
        let needs_more = self.is_retraining && self.games < FIRST_GAMES;
        let one_in = if needs_more { HELD_OUT_WHEN_RETRAINING } else { HELD_OUT };
        // The fourth game is held out, so that even a few games leave something to test on.
        let part = if self.games % one_in == 3 { &mut self.held_out } else { &mut self.training };
        for sample in samples {
            part.push(sample);
            self.positions += 1;
        }
        self.games += 1;
    }

    /// Labels a game's positions after its opening with its result.
    pub fn add_stored(&mut self, playout: &Playout, opening_plies: u32, top_score: f32) {
        let played = (0..playout.plies()).zip(playout.positions()).skip(opening_plies as usize);
        let rules = self.rules;
        self.add_game(
            played.filter_map(|(ply, position)| Sample::of(&rules, position, ply, top_score)),
        );
    }

    pub fn count(&self) -> usize {
        self.training.count() + self.held_out.count()
    }

    /// About how many games it takes to give this many samples.
    pub fn games_in(&self, samples: usize) -> usize {
        (samples as u64 * self.games).div_ceil(self.positions.max(1)) as usize
    }

    /// Whether every position to train on is labelled as a draw.
    pub fn is_all_drawn(&self) -> bool {
        (0..self.training.count()).all(|place| self.training.get(place).score == 0.5)
    }

    /// The most positions that it may hold.
    pub fn room(&self) -> usize {
        (limits::TRAINING_BYTES / (size_of::<u64>() * self.training.words_each()) as u64) as usize
    }

    pub fn keep_newest(&mut self, count: usize) {
        let (all, surplus) = (self.count().max(1), self.count().saturating_sub(count));
        for part in [&mut self.training, &mut self.held_out] {
            part.forget_oldest((part.count() * surplus).div_ceil(all));
        }
    }

    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        let words = self.training.words().chain(self.held_out.words()).flatten();
        words.for_each(|word| digest.add(word.to_le_bytes()));
        digest.hex()
    }

    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(["fen", "ply", "score", "held_out"])?;
        for (part, is_held_out) in [(&self.training, false), (&self.held_out, true)] {
            for Sample { position, ply, score } in (0..part.count()).map(|place| part.get(place)) {
                csv.serialize((self.rules.fen(&position), ply, score, is_held_out))?;
            }
        }
        Ok(csv.flush()?)
    }
}

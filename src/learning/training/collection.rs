//! The labelled positions that training holds, some of which it keeps for testing.

use std::io::Write;

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::Digest;
use plylab_engine::rules::{Playout, Rules};

use crate::tuning::{Sample, Samples};

/// One game in so many is held out. Whole games are, since one game's positions are alike.
const HELD_OUT: u64 = 20;

pub struct Collection {
    pub rules: Rules,
    pub learnt: Samples,
    pub held_out: Samples,
    /// All that were ever added, forgotten since or not.
    pub games: u64,
    pub positions: u64,
}

impl Collection {
    pub fn new(rules: Rules) -> Self {
        let [learnt, held_out] = [(); 2].map(|()| Samples::new(&rules));
        Self { rules, learnt, held_out, games: 0, positions: 0 }
    }

    pub fn add_game(&mut self, samples: impl IntoIterator<Item = Sample>) {
        // An early one, so that even a few games leave something to test on.
        let part = if self.games % HELD_OUT == 3 { &mut self.held_out } else { &mut self.learnt };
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
        self.learnt.count() + self.held_out.count()
    }

    /// The most positions that it may hold.
    pub fn room(&self) -> usize {
        limits::TRAINING_BYTES / (size_of::<u64>() * self.learnt.words_each())
    }

    pub fn keep_newest(&mut self, count: usize) {
        let (all, surplus) = (self.count().max(1), self.count().saturating_sub(count));
        for part in [&mut self.learnt, &mut self.held_out] {
            part.forget_oldest((part.count() * surplus).div_ceil(all));
        }
    }

    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        let words = self.learnt.words.iter().chain(&self.held_out.words);
        words.for_each(|word| digest.add(word.to_le_bytes()));
        digest.hex()
    }

    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(["fen", "ply", "score", "held_out"])?;
        for (part, is_held_out) in [(&self.learnt, false), (&self.held_out, true)] {
            for Sample { position, ply, score } in (0..part.count()).map(|place| part.get(place)) {
                csv.serialize((self.rules.fen(&position), ply, score, is_held_out))?;
            }
        }
        Ok(csv.flush()?)
    }
}

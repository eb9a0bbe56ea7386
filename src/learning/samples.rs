//! Positions to learn from, each labelled with a score.

use std::cmp::Ordering;

use plylab_engine::board::{Position, Side, Squares, Word};
use plylab_engine::rules::{Outcome, Reason, Rules};

/// What a side is taken to have scored if it was ahead in pieces when its game stalled. A shallow
/// search fails to finish most won endings, and to call those draws would make pieces look cheap.
const STALLED_LEAD: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub position: Position,
    pub ply: u32,
    /// What the side to move went on to score, from 0 to 1.
    pub score: f32,
}

impl Sample {
    /// Nothing where a capture is due, since a search does not ask for values there.
    pub fn of(rules: &Rules, position: &Position, ply: u32, top_score: f32) -> Option<Self> {
        let score = if position.turn.is_top() { top_score } else { 1.0 - top_score };
        (!rules.must_capture(position)).then_some(Self { position: *position, ply, score })
    }

    pub fn score_for(&self, side: Side) -> f32 {
        if side == self.position.turn { self.score } else { 1.0 - self.score }
    }
}

/// What the top side is taken to have scored in a game that ended at `last`.
pub fn top_score(outcome: Outcome, last: &Position) -> f32 {
    match outcome.reason {
        Reason::Quiet | Reason::Repetition => stalled_score(last),
        _ => outcome.winner.map_or(0.5, |winner| winner.is_top().into()),
    }
}

/// The same for a game that was getting nowhere.
pub fn stalled_score(last: &Position) -> f32 {
    match last.top.count().cmp(&last.bottom.count()) {
        Ordering::Greater => STALLED_LEAD,
        Ordering::Equal => 0.5,
        Ordering::Less => 1.0 - STALLED_LEAD,
    }
}

/// Many samples, oldest first, packed into as few 64-bit words as their board needs.
pub struct Samples {
    limbs: usize,
    /// Each has its top, bottom and kings, and then a word for its score, ply and turn.
    pub words: Vec<u64>,
}

impl Samples {
    pub fn new(rules: &Rules) -> Self {
        Self { limbs: rules.geometry().limbs(), words: Vec::new() }
    }

    pub fn words_each(&self) -> usize {
        3 * self.limbs + 1
    }

    pub fn count(&self) -> usize {
        self.words.len() / self.words_each()
    }

    pub fn push(&mut self, Sample { position, ply, score }: Sample) {
        for set in [position.top, position.bottom, position.kings] {
            self.words.extend(&set.0[..self.limbs]);
        }
        let rest = u64::from(ply) << 1 | position.turn.index() as u64;
        self.words.push(u64::from(score.to_bits()) << 32 | rest);
    }

    #[inline]
    pub fn get(&self, place: usize) -> Sample {
        let words = &self.words[place * self.words_each()..][..self.words_each()];
        let limb = |set, limb| if limb < self.limbs { words[set * self.limbs + limb] } else { 0 };
        let [top, bottom, kings] =
            [0, 1, 2].map(|set| Squares(std::array::from_fn(|place| limb(set, place))));
        let last = words[3 * self.limbs];
        Sample {
            position: Position { top, bottom, kings, turn: Side::BOTH[last as usize & 1] },
            ply: last as u32 >> 1,
            score: f32::from_bits((last >> 32) as u32),
        }
    }

    /// At most `most` of them, evenly spaced.
    pub fn spread(&self, most: usize) -> Vec<Sample> {
        let (count, wanted) = (self.count(), most.min(self.count()));
        (0..wanted).map(|place| self.get(place * count / wanted)).collect()
    }

    pub fn forget_oldest(&mut self, count: usize) {
        self.words.drain(..count * self.words_each());
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::testing::rules_with;

    use super::*;

    #[test]
    fn samples_are_unpacked_as_they_were_packed() {
        for rules in ["size=8", "size=10", "size=16", "game=hexapawn size=13"].map(rules_with) {
            let sample = |(position, ply)| Sample { position, ply, score: 1.0 / (ply + 1) as f32 };
            let given: Vec<_> = rules.random_positions(1).take(500).map(sample).collect();
            let mut samples = Samples::new(&rules);
            given.iter().for_each(|&sample| samples.push(sample));
            assert_eq!(samples.spread(1_000), given);
            samples.forget_oldest(498);
            assert_eq!(samples.spread(1_000), given[498..]);
        }
    }

    #[test]
    fn a_stalled_game_counts_for_the_side_with_more_pieces() {
        let score = |fen, winner, reason| {
            top_score(Outcome { winner, reason }, &Rules::default().read_fen(fen).unwrap().position)
        };
        assert_eq!(score("B:WK32:BK1,K2", None, Reason::Quiet), 0.9);
        assert!(score("B:WK31,K32:BK1", None, Reason::Repetition) < 0.11);
        assert_eq!(score("B:WK32:BK1", None, Reason::Quiet), 0.5);
        assert_eq!(score("B:WK32:BK1,K2", Some(Side::Bottom), Reason::Blocked), 0.0);
    }
}

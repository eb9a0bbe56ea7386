//! Positions to learn from, each labelled with a score.

use std::cmp::Ordering;
use std::collections::VecDeque;

use anyhow::Result;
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

/// The samples in one allocation. A single list would need twice its size each time that it grew.
const BLOCK: usize = 1 << 16;

/// Many samples, oldest first, packed into as few 64-bit words as their board needs.
pub struct Samples {
    limbs: usize,
    /// On a board with only dark squares in play, those squares. The bottom side's pieces are then
    /// kept on the light squares of the top side's words.
    dark_squares: Option<Squares>,
    /// A sample is its kings, its top, perhaps its bottom, and a word for its score, ply and turn.
    blocks: VecDeque<Vec<u64>>,
    /// The samples at the start of the first block that have been forgotten.
    forgotten: usize,
    count: usize,
}

/// Moves each square to its neighbour in the row: from dark to light, or back.
fn other_colour(word: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    (word & EVEN) << 1 | (word >> 1) & EVEN
}

impl Samples {
    pub fn new(rules: &Rules) -> Self {
        let geometry = rules.geometry();
        let dark_squares = geometry.dark_squares_only().then(|| geometry.playable());
        let (limbs, blocks) = (geometry.limbs(), VecDeque::new());
        Self { limbs, dark_squares, blocks, forgotten: 0, count: 0 }
    }

    pub fn words_each(&self) -> usize {
        1 + self.limbs * if self.dark_squares.is_some() { 2 } else { 3 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn push(&mut self, Sample { position, ply, score }: Sample) {
        if (self.forgotten + self.count).is_multiple_of(BLOCK) {
            self.blocks.push_back(Vec::with_capacity(BLOCK * self.words_each()));
        }
        let words = self.blocks.back_mut().expect("the last block has room");
        let [kings, top, bottom] =
            [&position.kings, &position.top, &position.bottom].map(|set| &set.0[..self.limbs]);
        words.extend(kings);
        if self.dark_squares.is_some() {
            words.extend(top.iter().zip(bottom).map(|(top, &bottom)| top | other_colour(bottom)));
        } else {
            words.extend(top.iter().chain(bottom));
        }
        let rest = u64::from(ply) << 1 | position.turn.index() as u64;
        words.push(u64::from(score.to_bits()) << 32 | rest);
        self.count += 1;
    }

    #[inline]
    fn packed(&self, place: usize) -> &[u64] {
        let (place, each) = (self.forgotten + place, self.words_each());
        &self.blocks[place / BLOCK][place % BLOCK * each..][..each]
    }

    /// Brings a sample into the processor's cache.
    #[inline]
    pub fn touch(&self, place: usize) {
        let words = self.packed(place);
        std::hint::black_box([words[0], words[words.len() - 1]]);
    }

    #[inline]
    pub fn get(&self, place: usize) -> Sample {
        let words = self.packed(place);
        let limb = |set, limb| if limb < self.limbs { words[set * self.limbs + limb] } else { 0 };
        let set = |set| Squares(std::array::from_fn(|place| limb(set, place)));
        let (top, bottom) = match self.dark_squares {
            Some(dark) => (set(1) & dark, Squares(set(1).0.map(other_colour)) & dark),
            None => (set(1), set(2)),
        };
        let last = words[words.len() - 1];
        Sample {
            position: Position { top, bottom, kings: set(0), turn: Side::BOTH[last as usize & 1] },
            ply: last as u32 >> 1,
            score: f32::from_bits((last >> 32) as u32),
        }
    }

    /// All the samples as they are packed, in pieces.
    pub fn words(&self) -> impl Iterator<Item = &[u64]> {
        let starts = [self.forgotten * self.words_each()].into_iter().chain(std::iter::repeat(0));
        self.blocks.iter().zip(starts).map(|(block, start)| &block[start..])
    }

    /// Replaces the samples by `count` others. `read` gives so many of what [`Self::words`] gave.
    pub fn refill(
        &mut self,
        count: usize,
        mut read: impl FnMut(usize) -> Result<Vec<u64>>,
    ) -> Result<()> {
        self.blocks.clear();
        (self.forgotten, self.count) = (0, 0);
        while self.count < count {
            let more = BLOCK.min(count - self.count);
            self.blocks.push_back(read(more * self.words_each())?);
            self.count += more;
        }
        Ok(())
    }

    /// At most `most` of them, evenly spaced.
    pub fn spread(&self, most: usize) -> Vec<Sample> {
        let (count, wanted) = (self.count(), most.min(self.count()));
        (0..wanted).map(|place| self.get(place * count / wanted)).collect()
    }

    pub fn forget_oldest(&mut self, count: usize) {
        self.count -= count;
        self.blocks.drain(..(self.forgotten + count) / BLOCK);
        self.forgotten = (self.forgotten + count) % BLOCK;
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::testing::rules_with;

    use super::*;

    #[test]
    fn samples_are_unpacked_as_they_were_packed() {
        for rules in
            ["size=8", "size=9", "size=10", "size=16", "game=hexapawn size=13"].map(rules_with)
        {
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
    fn samples_keep_their_order_across_blocks_and_when_they_are_stored() {
        let rules = Rules::default();
        let [mut samples, mut stored] = [(); 2].map(|()| Samples::new(&rules));
        let mut expected = VecDeque::new();
        let mut plies = 0..;
        for (added, dropped) in [(BLOCK, BLOCK), (3, 1), (2 * BLOCK, BLOCK - 1), (7, 2), (1, 0)] {
            for ply in plies.by_ref().take(added) {
                samples.push(Sample { position: rules.start(), ply, score: 0.5 });
                expected.push_back(ply);
            }
            samples.forget_oldest(dropped);
            expected.drain(..dropped);
            assert!(samples.spread(usize::MAX).iter().map(|sample| &sample.ply).eq(&expected));
            let mut words = samples.words().flatten().copied().collect::<Vec<_>>().into_iter();
            stored
                .refill(samples.count(), |count| Ok(words.by_ref().take(count).collect()))
                .unwrap();
            assert_eq!((stored.spread(usize::MAX), words.len()), (samples.spread(usize::MAX), 0));
        }
    }

    #[test]
    fn a_hundred_million_positions_of_64_squares_fit_in_4_gb_with_their_order() {
        for rules in ["", "game=othello"].map(rules_with) {
            let bytes = (size_of::<u64>() * Samples::new(&rules).words_each()) as u64;
            let most = plylab_common::limits::TRAINING_BYTES / bytes;
            assert!(most >= 100_000_000 && most * (bytes + 4) < 4_000_000_000, "{rules}");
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

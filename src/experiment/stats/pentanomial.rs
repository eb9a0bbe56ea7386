//! A match as five counts: its pairs of games that scored 0, ½, 1, 1½ and 2 points.
//!
//! The model is Michel Van den Bergh's, as used by Stockfish's Fishtest.

use std::ops::AddAssign;

use plylab_engine::board::Side;
use plylab_engine::rules::Outcome;

/// What each kind of pair scores, as a share of its two points.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// One game, for one of its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameScore {
    Loss,
    Draw,
    Win,
}

pub fn score(outcome: Outcome, side: Side) -> GameScore {
    match outcome.winner {
        None => GameScore::Draw,
        Some(winner) if winner == side => GameScore::Win,
        Some(_) => GameScore::Loss,
    }
}

/// Both games of one opening, for one of their players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairScore(pub GameScore, pub GameScore);

impl PairScore {
    /// From 0 for two losses to 4 for two wins.
    pub fn half_points(self) -> u8 {
        self.0 as u8 + self.1 as u8
    }
}

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    pub fn add(&mut self, pair: PairScore) {
        self.0[usize::from(pair.half_points())] += 1;
    }

    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    /// The same match, seen from the opponent.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The share of the points won, from 0 to 1. Without games it is a half.
    pub fn mean(self) -> f64 {
        let points: f64 = self.0.iter().zip(PAIR_SCORES).map(|(&n, score)| n as f64 * score).sum();
        if self.pairs() == 0 { 0.5 } else { points / self.pairs() as f64 }
    }
}

impl AddAssign for Pentanomial {
    fn add_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|kind| self.0[kind] + other.0[kind]);
    }
}

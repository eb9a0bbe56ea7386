//! What one player scored against another, with what bears on how far to trust it.

use std::ops::AddAssign;

use plylab_common::text::counted;
use plylab_engine::rules::Reason;
use plylab_experiment::stats::{Estimate, GameScore, PairScore, Pentanomial};

/// The ways to lose through a fault, which resigning is not.
const FAULTS: [(Reason, &str); 4] = [
    (Reason::ScriptError, "script error"),
    (Reason::IllegalMove, "illegal move"),
    (Reason::Timeout, "timeout"),
    (Reason::Disconnect, "disconnection"),
];

/// The games that a player lost through each kind of fault.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults([u64; FAULTS.len()]);

impl Faults {
    /// One game's, if this reason is a fault.
    pub fn of(reason: Reason) -> Self {
        Self(FAULTS.map(|(fault, _)| u64::from(fault == reason)))
    }

    pub fn games(self) -> u64 {
        self.0.iter().sum()
    }

    /// Such as "80 script errors, 7 timeouts".
    pub fn listing(self) -> String {
        let kinds = self.0.into_iter().zip(FAULTS).filter(|&(games, _)| games > 0);
        kinds.map(|(games, (_, noun))| counted(games, noun)).collect::<Vec<_>>().join(", ")
    }
}

impl AddAssign for Faults {
    fn add_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|kind| self.0[kind] + other.0[kind]);
    }
}

/// Whole pairs of games, seen from one player.
#[derive(Clone, Copy, Debug, Default)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub pairs: Pentanomial,
    /// The player's own, then the opponent's.
    pub faults: [Faults; 2],
    /// The pairs whose two games are the same, move for move.
    pub mirrored: u64,
    /// The games that only repeat another; see [`Repeats`](super::repeats::Repeats).
    pub repeats: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn half_points(self) -> u64 {
        2 * self.wins + self.draws
    }

    /// The share of the points won; without games, none.
    pub fn score(self) -> f64 {
        self.half_points() as f64 / (2 * self.games()).max(1) as f64
    }

    /// How many games are distinct, if a tenth or more are not. Fewer hardly change an interval.
    pub fn distinct(self) -> Option<u64> {
        let matters = self.repeats > 1 && 10 * self.repeats >= self.games();
        matters.then(|| self.games().saturating_sub(self.repeats).max(1))
    }

    /// The lead over the opponent, with the interval that the distinct games support.
    pub fn elo(self) -> Estimate {
        let share = self.distinct().map_or(1.0, |distinct| distinct as f64 / self.games() as f64);
        self.pairs.discounted_elo(share)
    }

    pub fn reversed(self) -> Self {
        let (pairs, faults) = (self.pairs.reversed(), [self.faults[1], self.faults[0]]);
        Self { wins: self.losses, losses: self.wins, pairs, faults, ..self }
    }

    pub fn add(&mut self, pair: PairScore) {
        self.pairs.add(pair);
        for score in [pair.0, pair.1] {
            *match score {
                GameScore::Win => &mut self.wins,
                GameScore::Draw => &mut self.draws,
                GameScore::Loss => &mut self.losses,
            } += 1;
        }
    }
}

impl AddAssign for Results {
    fn add_assign(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.pairs += other.pairs;
        self.faults.iter_mut().zip(other.faults).for_each(|(sum, more)| *sum += more);
        self.mirrored += other.mirrored;
        self.repeats += other.repeats;
    }
}

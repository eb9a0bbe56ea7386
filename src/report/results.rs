//! What one player scored against another, with what bears on how far to trust it.

use std::ops::AddAssign;

use plylab_common::text::counted;
use plylab_engine::rules::Reason;
use plylab_experiment::record::RecordedCost;
use plylab_experiment::stats::{Estimate, Evidence, GameScore, PairScore};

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

/// The calls of a player's heuristic.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallCounts {
    pub all: u64,
    /// Those that failed, and were answered by the example heuristic.
    pub failed: u64,
}

impl CallCounts {
    pub fn of(cost: RecordedCost) -> Self {
        Self { all: cost.evals.unwrap_or(0), failed: cost.fallbacks }
    }

    /// Nothing if none failed.
    pub fn failed_share(self) -> Option<f64> {
        (self.failed > 0).then(|| self.failed as f64 / self.all.max(self.failed) as f64)
    }
}

impl AddAssign for CallCounts {
    fn add_assign(&mut self, other: Self) {
        self.all = self.all.saturating_add(other.all);
        self.failed = self.failed.saturating_add(other.failed);
    }
}

/// Whole pairs of games, seen from one player.
#[derive(Clone, Copy, Debug, Default)]
pub struct MatchResults {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The source of every interval and test.
    pub evidence: Evidence,
    /// The player's own, then the opponent's.
    pub faults: [Faults; 2],
    /// The player's own, then the opponent's.
    pub calls: [CallCounts; 2],
    /// The pairs whose two games are the same, move for move.
    pub mirrored: u64,
}

impl MatchResults {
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

    pub fn pairs(self) -> u64 {
        self.evidence.pairs.pairs()
    }

    /// Whether a tenth or more of the games repeat others. Fewer hardly change an interval.
    pub fn has_many_repeats(self) -> bool {
        self.evidence.repeats > 1 && 10 * self.evidence.repeats >= self.games()
    }

    /// The lead over the opponent, with its interval.
    pub fn elo(self) -> Estimate {
        self.evidence.elo()
    }

    pub fn reversed(mut self) -> Self {
        self.faults.reverse();
        self.calls.reverse();
        Self { wins: self.losses, losses: self.wins, evidence: self.evidence.reversed(), ..self }
    }

    pub fn add(&mut self, pair: PairScore) {
        self.evidence.pairs.add(pair);
        for score in [pair.0, pair.1] {
            *match score {
                GameScore::Win => &mut self.wins,
                GameScore::Draw => &mut self.draws,
                GameScore::Loss => &mut self.losses,
            } += 1;
        }
    }
}

impl AddAssign for MatchResults {
    fn add_assign(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.evidence += other.evidence;
        self.faults.iter_mut().zip(other.faults).for_each(|(sum, more)| *sum += more);
        self.mirrored += other.mirrored;
        self.calls.iter_mut().zip(other.calls).for_each(|(sum, more)| *sum += more);
    }
}

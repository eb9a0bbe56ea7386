//! Running totals over the games, in memory that does not grow with their moves.

use std::collections::{BTreeMap, HashMap};

use plylab_common::limits;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Reason};
use plylab_experiment::record::{Fixture, GameRecord, Manifest};
use plylab_experiment::score;
use plylab_experiment::stats::{Crosstable, PairScore};

use super::repeats::{Repeats, hash};
use super::replay::Replay;
use super::results::{Faults, Results};
use super::won_endings::WonEndings;

/// What one player's moves took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    moves: f64,
    nodes: f64,
    evals: f64,
    ms: f64,
    pub forfeits: u64,
}

impl Effort {
    pub fn ms_per_move(self) -> Option<f64> {
        (self.moves > 0.0 && self.ms > 0.0).then(|| self.ms / self.moves)
    }

    /// With the search around each evaluation included.
    pub fn ms_per_eval(self) -> Option<f64> {
        (self.evals > 0.0).then(|| self.ms / self.evals)
    }

    pub fn nodes_per_move(self) -> Option<f64> {
        (self.moves > 0.0 && self.nodes > 0.0).then(|| self.nodes / self.moves)
    }
}

/// The games that ended for one reason.
#[derive(Clone, Debug, Default)]
pub struct Ended {
    /// How many games had each number of plies.
    pub lengths: BTreeMap<u32, u64>,
    pub ms: f64,
}

impl Ended {
    pub fn games(&self) -> u64 {
        self.lengths.values().sum()
    }

    pub fn median_plies(&self) -> u32 {
        let mut so_far = 0;
        let half = self.games().div_ceil(2);
        let middle = self.lengths.iter().find(|&(_, games)| {
            so_far += games;
            so_far >= half
        });
        middle.map_or(0, |(&plies, _)| plies)
    }
}

/// The games that one player lost through a fault, and the faults that lost it none.
#[derive(Clone, Debug, Default)]
pub struct Failures {
    pub faults: Faults,
    /// Its evaluations in all games, and those that failed but were answered by the example.
    pub evals: u64,
    pub fallbacks: u64,
    /// The first few of them.
    pub listed: Vec<Failure>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub fixture: Fixture,
    pub reason: Reason,
    pub detail: String,
}

pub struct VariantTally {
    /// By the two players, seen from the one listed earlier.
    pub pairings: BTreeMap<[usize; 2], Results>,
    pub crosstable: Crosstable,
    pub efforts: Vec<Effort>,
    pub endings: BTreeMap<Reason, Ended>,
}

pub struct Tally {
    pub games: u64,
    pub variants: Vec<VariantTally>,
    /// By player.
    pub failures: Vec<Failures>,
    /// The games whose pair is not yet whole, by the number of that pair.
    pub unpaired: HashMap<u64, Half>,
    pub won_endings: WonEndings,
    repeats: Repeats,
}

/// One game of a pair.
pub struct Half {
    /// That of the pairing's first player.
    side: Side,
    outcome: Outcome,
    /// A hash of them.
    moves: u64,
}

impl Tally {
    pub fn new(manifest: &Manifest) -> Self {
        let players = manifest.names().len();
        let empty = |_| VariantTally {
            pairings: BTreeMap::new(),
            crosstable: Crosstable::new(players),
            efforts: vec![Effort::default(); players],
            endings: BTreeMap::new(),
        };
        Self {
            games: 0,
            variants: manifest.variants.iter().map(empty).collect(),
            failures: vec![Failures::default(); players],
            unpaired: HashMap::new(),
            won_endings: WonEndings::new(manifest),
            repeats: Repeats::new(manifest),
        }
    }

    pub fn add(&mut self, game: &GameRecord, Replay { moves_chosen, line, .. }: Replay) {
        self.games += 1;
        self.repeats.add(&game.fixture, line);
        self.add_score(game);
        let variant = &mut self.variants[game.fixture.variant];
        let ended = variant.endings.entry(game.outcome.reason).or_default();
        *ended.lengths.entry(game.plies).or_default() += 1;
        for side in Side::BOTH {
            let (effort, cost) =
                (&mut variant.efforts[game.fixture.player(side)], game.costs[side.index()]);
            effort.moves += moves_chosen[side.index()] as f64;
            effort.nodes += cost.nodes as f64;
            effort.evals += cost.evals as f64;
            effort.ms += cost.ms;
            ended.ms += cost.ms;
            let failures = &mut self.failures[game.fixture.player(side)];
            failures.evals = failures.evals.saturating_add(cost.evals);
            failures.fallbacks = failures.fallbacks.saturating_add(cost.fallbacks);
        }
        if let Some(winner) = game.outcome.winner.filter(|_| game.outcome.reason.is_forfeit()) {
            self.add_forfeit(game, game.fixture.player(winner.other()));
        }
    }

    /// Enters what can be known only once every game is in.
    pub fn finish(mut self) -> Self {
        for (variant, [top, bottom], repeats) in self.repeats.counts() {
            let pairing = [top.min(bottom), top.max(bottom)];
            if let Some(results) = self.variants[variant].pairings.get_mut(&pairing) {
                results.repeats += repeats;
            }
        }
        self
    }

    fn add_score(&mut self, game: &GameRecord) {
        let (fixture, side) = (game.fixture, game.fixture.first_side());
        let half = Half { side, outcome: game.outcome, moves: hash(&game.moves) };
        let Some(earlier) = self.unpaired.remove(&fixture.pair()) else {
            self.unpaired.insert(fixture.pair(), half);
            return;
        };
        let (player, opponent) = (fixture.player(side), fixture.player(side.other()));
        let pair = PairScore(score(earlier.outcome, earlier.side), score(game.outcome, side));
        let variant = &mut self.variants[fixture.variant];
        variant.crosstable.add(player, opponent, fixture.opening, pair);
        let results = variant.pairings.entry([player, opponent]).or_default();
        results.add(pair);
        results.mirrored +=
            u64::from((earlier.moves, earlier.outcome) == (half.moves, half.outcome));
        for Half { side, outcome, .. } in [earlier, half] {
            results.faults[usize::from(outcome.winner == Some(side))] += Faults::of(outcome.reason);
        }
    }

    fn add_forfeit(&mut self, game: &GameRecord, loser: usize) {
        let (fixture, reason) = (game.fixture, game.outcome.reason);
        self.variants[fixture.variant].efforts[loser].forfeits += 1;
        let share = limits::PAGE_FAILURES / self.failures.len();
        let failures = &mut self.failures[loser];
        failures.faults += Faults::of(reason);
        if reason != Reason::Resigned && failures.listed.len() < share {
            failures.listed.push(Failure { fixture, reason, detail: game.detail.clone() });
        }
    }
}

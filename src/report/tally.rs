//! Running totals over the games, in memory that does not grow with their moves.

use std::collections::{BTreeMap, HashMap};

use plylab_common::limits;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Reason};
use plylab_experiment::record::{Fixture, GameRecord, Manifest};
use plylab_experiment::stats::{Crosstable, PairScore};
use plylab_experiment::{GamePath, Repeats, score, stable_hash};

use super::replay::Replay;
use super::results::{CallCounts, Faults, MatchResults};
use super::won_endings::WonEndings;

/// The time and the nodes that one player's moves took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    moves: f64,
    nodes: f64,
    /// The moves of the games whose nodes are known.
    counted_moves: f64,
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
        (self.counted_moves > 0.0 && self.nodes > 0.0).then(|| self.nodes / self.counted_moves)
    }
}

/// The games that ended for one reason.
#[derive(Clone, Debug, Default)]
pub struct EndingTotals {
    /// How many games had each number of plies.
    pub lengths: BTreeMap<u32, u64>,
    pub ms: f64,
}

impl EndingTotals {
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

/// One player's faults: the games that it lost through them, and its calls that failed.
#[derive(Clone, Debug, Default)]
pub struct Failures {
    pub faults: Faults,
    pub calls: CallCounts,
    /// The first few of those games.
    pub listed: Vec<ForfeitedGame>,
}

#[derive(Clone, Debug)]
pub struct ForfeitedGame {
    pub fixture: Fixture,
    pub reason: Reason,
    pub detail: String,
    /// The whole game, if a bot lost it in a new way, and the page has room for its log.
    pub in_full: Option<Box<GameRecord>>,
}

pub struct VariantTally {
    /// By the two players, seen from the one listed earlier.
    pub pairings: BTreeMap<[usize; 2], MatchResults>,
    pub crosstable: Crosstable,
    pub efforts: Vec<Effort>,
    pub endings: BTreeMap<Reason, EndingTotals>,
}

pub struct RunTally {
    pub games: u64,
    pub variants: Vec<VariantTally>,
    /// By player.
    pub failures: Vec<Failures>,
    /// The games whose pair is not yet whole, by the number of that pair.
    pub unpaired: HashMap<u64, UnpairedGame>,
    pub won_endings: WonEndings,
    /// By variant and pairing.
    repeats: BTreeMap<(usize, [usize; 2]), Repeats>,
    /// The empty value that each of those starts from.
    no_repeats: Repeats,
}

/// One game of a pair.
pub struct UnpairedGame {
    /// The side that the pairing's first player had.
    side: Side,
    outcome: Outcome,
    /// A hash of the moves.
    moves: u64,
    path: GamePath,
    /// The first player's, then the other's.
    calls: [CallCounts; 2],
}

impl RunTally {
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
            repeats: BTreeMap::new(),
            no_repeats: Repeats::in_run(manifest),
        }
    }

    pub fn add(&mut self, game: &GameRecord, replay: &Replay, manifest: &Manifest) {
        let Replay { moves_chosen, path, .. } = replay;
        self.games += 1;
        self.won_endings.add(game, manifest);
        self.add_score(game, path.clone());
        let variant = &mut self.variants[game.fixture.variant];
        let ended = variant.endings.entry(game.outcome.reason).or_default();
        *ended.lengths.entry(game.plies).or_default() += 1;
        for side in Side::BOTH {
            let (effort, cost) =
                (&mut variant.efforts[game.fixture.player(side)], game.costs[side.index()]);
            effort.moves += moves_chosen[side.index()] as f64;
            if let Some(nodes) = cost.nodes {
                effort.nodes += nodes as f64;
                effort.counted_moves += moves_chosen[side.index()] as f64;
            }
            effort.evals += cost.evals.unwrap_or(0) as f64;
            effort.ms += cost.ms;
            ended.ms += cost.ms;
            self.failures[game.fixture.player(side)].calls += CallCounts::of(cost);
        }
        if let Some(winner) = game.outcome.winner.filter(|_| game.outcome.reason.is_forfeit()) {
            self.add_forfeit(game, game.fixture.player(winner.other()));
        }
    }

    /// Enters what can be known only once every game is in.
    pub fn finish(mut self) -> Self {
        for (&(variant, players @ [player, opponent]), repeats) in &self.repeats {
            let (tally, repeats) = (&mut self.variants[variant], repeats.count());
            tally.crosstable.set_repeats(player, opponent, repeats);
            tally.pairings.entry(players).or_default().evidence.repeats = repeats;
        }
        self
    }

    fn add_score(&mut self, game: &GameRecord, path: GamePath) {
        let (fixture, side) = (game.fixture, game.fixture.first_side());
        let calls = [side, side.other()].map(|side| CallCounts::of(game.costs[side.index()]));
        let half = UnpairedGame {
            side,
            outcome: game.outcome,
            moves: stable_hash(&game.moves),
            path,
            calls,
        };
        let Some(earlier) = self.unpaired.remove(&fixture.pair()) else {
            self.unpaired.insert(fixture.pair(), half);
            return;
        };
        let halves = if side.is_top() { [half, earlier] } else { [earlier, half] };
        let [as_top, as_bottom] = &halves;
        let players @ [player, opponent] = [side, side.other()].map(|side| fixture.player(side));
        let pair =
            PairScore(score(as_top.outcome, Side::Top), score(as_bottom.outcome, Side::Bottom));
        let variant = &mut self.variants[fixture.variant];
        variant.crosstable.add(player, opponent, fixture.opening, pair);
        let results = variant.pairings.entry(players).or_default();
        results.add(pair);
        results.mirrored +=
            u64::from((as_top.moves, as_top.outcome) == (as_bottom.moves, as_bottom.outcome));
        for &UnpairedGame { side, outcome, calls, .. } in &halves {
            results.faults[usize::from(outcome.winner == Some(side))] += Faults::of(outcome.reason);
            results.calls.iter_mut().zip(calls).for_each(|(sum, more)| *sum += more);
        }
        let repeats = self.repeats.entry((fixture.variant, players));
        let paths = halves.map(|half| half.path);
        repeats.or_insert_with(|| self.no_repeats.clone()).add(fixture.opening, paths);
    }

    fn add_forfeit(&mut self, game: &GameRecord, loser: usize) {
        let (fixture, reason) = (game.fixture, game.outcome.reason);
        self.variants[fixture.variant].efforts[loser].forfeits += 1;
        let share = (limits::PAGE_FAILURES / self.failures.len()).max(1);
        let most_logs = (limits::PAGE_FAILURE_LOGS / self.failures.len()).max(1);
        let failures = &mut self.failures[loser];
        failures.faults += Faults::of(reason);
        if reason != Reason::Resigned && failures.listed.len() < share {
            let logged: Vec<_> = failures.listed.iter().filter(|it| it.in_full.is_some()).collect();
            let is_new =
                logged.len() < most_logs && logged.iter().all(|it| it.detail != game.detail);
            let in_full = (is_new && !game.log.is_empty()).then(|| Box::new(game.clone()));
            failures.listed.push(ForfeitedGame {
                fixture,
                reason,
                detail: game.detail.clone(),
                in_full,
            });
        }
    }
}

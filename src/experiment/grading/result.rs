//! What one entry did against one opponent.

use plylab_common::text::counted;
use plylab_engine::rules::Reason;

use crate::record::{GameRecord, Target};
use crate::stats::{Estimate, GameScore, PassTest, PassVerdict, Pentanomial, score};

#[derive(Clone, Debug)]
pub struct Opponent {
    pub name: String,
    /// The score that earns the marks.
    pub pass: f64,
    pub marks: f64,
}

#[derive(Clone, Debug)]
pub struct OpponentResult {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Its interval holds the true scores that the games do not rule out.
    pub score: Estimate,
    pub verdict: PassVerdict,
    pub mark: f64,
    /// The games that the entry forfeited, and those of them that it lost on time.
    pub forfeits: u64,
    pub timeouts: u64,
    pub first_forfeit: Option<Forfeited>,
    pub calls: FailedCalls,
    /// The entry's thinking time, and about how many moves it made.
    pub(super) ms: f64,
    pub(super) moves: f64,
}

#[derive(Clone, Debug)]
pub struct Forfeited {
    /// Its number in `games.csv`.
    pub game: u64,
    pub reason: Reason,
    /// One line, with the file and the line of any error.
    pub detail: String,
}

/// The calls of an entry's heuristic.
#[derive(Clone, Copy, Debug, Default)]
pub struct FailedCalls {
    pub all: u64,
    /// Those that the example heuristic answered.
    pub failed: u64,
}

impl FailedCalls {
    pub fn share(self) -> f64 {
        self.failed as f64 / self.all.max(self.failed).max(1) as f64
    }

    pub(super) fn plus(self, Self { all, failed }: Self) -> Self {
        Self { all: self.all.saturating_add(all), failed: self.failed.saturating_add(failed) }
    }
}

impl OpponentResult {
    /// Each of the games must then be added.
    pub(super) fn new(verdict: PassVerdict, pairs: Pentanomial, target: Target) -> Self {
        Self {
            games: 2 * pairs.pairs(),
            wins: 0,
            draws: 0,
            losses: 0,
            score: PassTest::score(pairs),
            verdict,
            mark: if verdict.passes() { target.marks } else { 0.0 },
            forfeits: 0,
            timeouts: 0,
            first_forfeit: None,
            calls: FailedCalls::default(),
            ms: 0.0,
            moves: 0.0,
        }
    }

    pub(super) fn add(&mut self, game: GameRecord) {
        let (side, reason) = (game.fixture.first_side().other(), game.outcome.reason);
        let (scored, cost) = (score(game.outcome, side), game.costs[side.index()]);
        *match scored {
            GameScore::Win => &mut self.wins,
            GameScore::Draw => &mut self.draws,
            GameScore::Loss => &mut self.losses,
        } += 1;
        self.calls =
            self.calls.plus(FailedCalls { all: cost.evals.unwrap_or(0), failed: cost.fallbacks });
        self.ms += cost.ms;
        self.moves += f64::from(game.plies.saturating_sub(game.opening_plies) + 1) / 2.0;
        if scored == GameScore::Loss && reason.is_forfeit() {
            self.forfeits += 1;
            self.timeouts += u64::from(reason == Reason::Timeout);
            let first = Forfeited { game: game.fixture.game, reason, detail: game.detail };
            self.first_forfeit.get_or_insert(first);
        }
    }

    /// Such as "Scored 62.5% in 200 games against formation, where 50% passes."
    pub fn sentence(&self, Opponent { name, pass, .. }: &Opponent) -> String {
        let (score, games) = (as_percent(self.score.value), counted(self.games, "game"));
        format!("Scored {score} in {games} against {name}, where {} passes.", as_percent(*pass))
    }
}

/// A share from 0 to 1, with the decimals that tell a near miss from the pass score: `89.95%`.
pub fn as_percent(share: f64) -> String {
    match (share * 1e4).round() / 100.0 {
        0.0 if share > 0.0 => "under 0.01%".into(),
        100.0 if share < 1.0 => "over 99.99%".into(),
        percent => format!("{percent}%"),
    }
}

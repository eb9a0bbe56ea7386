//! What each move of a game took, from which a page works out both clocks at any ply.

use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Reason};
use plylab_experiment::record::{GameRecord, Manifest, PlayerRecord};
use plylab_play::{Deadline, TimeControl};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TimingView {
    /// One for each move after the opening.
    pub move_ms: Vec<f64>,
    top: Option<ClockView>,
    bottom: Option<ClockView>,
    /// The side whose clock ran out after the last move.
    #[cfg_attr(feature = "typescript", ts(as = "Option<super::typescript::Side>"))]
    ran_out: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ClockView {
    bank_ms: f64,
    increment_ms: f64,
}

impl TimingView {
    /// A game that has just begun, with top's clock and bottom's.
    pub fn new(controls: [Option<TimeControl>; 2]) -> Self {
        let view = |TimeControl { bank, increment }| ClockView {
            bank_ms: bank.as_secs_f64() * 1e3,
            increment_ms: increment.as_secs_f64() * 1e3,
        };
        let [top, bottom] = controls.map(|control| control.map(view));
        Self { move_ms: Vec::new(), top, bottom, ran_out: None }
    }

    /// `None` if the record has neither times nor clocks for the game.
    pub fn of_record(game: &GameRecord, manifest: &Manifest) -> Option<Self> {
        let players = &manifest.variants[game.fixture.variant].players;
        Self::between(game, game.fixture.players.map(|player| &players[player]))
    }

    /// The same, given the top player and the bottom one.
    pub fn between(game: &GameRecord, players: [&PlayerRecord; 2]) -> Option<Self> {
        let controls = players.map(|player| player.keys.time_control());
        let is_lost_at_once = game.plies == game.opening_plies && controls != [None; 2];
        (!game.move_ms.is_empty() || is_lost_at_once).then(|| {
            let mut timing = Self { move_ms: game.move_ms.clone(), ..Self::new(controls) };
            timing.end(game.outcome, &game.detail);
            timing
        })
    }

    pub fn end(&mut self, outcome: Outcome, detail: &str) {
        let has_run_out =
            outcome.reason == Reason::Timeout && detail.starts_with(Deadline::CLOCK_RAN_OUT);
        self.ran_out = outcome.winner.filter(|_| has_run_out).map(Side::other);
    }
}

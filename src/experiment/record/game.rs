//! A row of `games.csv`, and how it is written.

use std::borrow::Cow;

use anyhow::{Context, Result};
use plylab_common::text::escape;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Playout, Rules};
use plylab_play::OnError;

use super::{Fixture, Manifest};

/// The last column follows from the first, so a row that was cut short never passes for whole.
pub(super) const COLUMNS: [&str; 19] = [
    "game",
    "variant",
    "pair",
    "top",
    "bottom",
    "start",
    "opening_plies",
    "moves",
    "plies",
    "result",
    "reason",
    "detail",
    "top_nodes",
    "bottom_nodes",
    "top_evals",
    "bottom_evals",
    "top_ms",
    "bottom_ms",
    "opening",
];

/// These come before the last column, if any player has `on_error=example`.
pub(super) const FALLBACKS: [&str; 2] = ["top_fallbacks", "bottom_fallbacks"];

/// This comes before the last column, if any player is timed.
pub(super) const MOVE_TIMES: &str = "move_ms";

/// What one side's moves took, over a whole game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RecordedCost {
    /// `None`, and a blank cell, for a bot that reported none.
    pub nodes: Option<u64>,
    /// `None`, and a blank cell, for any bot.
    pub evals: Option<u64>,
    /// The evaluations that failed, and that the example heuristic answered.
    pub fallbacks: u64,
    pub ms: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GameRecord {
    pub fixture: Fixture,
    /// A FEN.
    pub start: String,
    pub opening_plies: u32,
    /// Every move from `start`, the opening's too, separated by single spaces.
    pub moves: String,
    pub plies: u32,
    pub outcome: Outcome,
    /// What went wrong in a forfeit, on one line.
    pub detail: String,
    /// What a bot printed before that, with any traceback. It is stored apart from the row.
    pub log: String,
    /// The top side's, then the bottom's.
    pub costs: [RecordedCost; 2],
    /// What each move after the opening took; empty if that was not kept.
    pub move_ms: Vec<f64>,
}

impl GameRecord {
    /// Plays the game through, which checks its moves.
    pub fn playout(&self, rules: Rules) -> Result<Playout> {
        let mut playout = Playout::new(rules, rules.read_fen(&self.start)?.position);
        playout.reserve(self.plies as usize);
        for (ply, text) in (1..).zip(self.moves.split_ascii_whitespace()) {
            let legal = rules.read_move(playout.position(), text);
            playout.play(legal.with_context(|| format!("game {}, ply {ply}", self.fixture.game))?);
        }
        Ok(playout)
    }
}

/// Writes the lines of one run's `games.csv`, whose columns depend on its players.
#[derive(Clone, Copy)]
pub struct RowWriter<'a> {
    manifest: &'a Manifest,
    has_fallbacks: bool,
    has_move_times: bool,
}

impl<'a> RowWriter<'a> {
    pub fn new(manifest: &'a Manifest) -> Self {
        let keys = || manifest.players().map(|player| &player.keys);
        Self {
            manifest,
            has_fallbacks: keys().any(|keys| keys.on_error == Some(OnError::Example)),
            has_move_times: keys().any(|keys| keys.is_timed()),
        }
    }

    pub fn header(self) -> String {
        let (first, last) = COLUMNS.split_at(COLUMNS.len() - 1);
        let more = if self.has_fallbacks { &FALLBACKS[..] } else { &[] };
        let times = if self.has_move_times { &[MOVE_TIMES][..] } else { &[] };
        [first, more, times, last].concat().join(",") + "\n"
    }

    pub fn row(self, game: &GameRecord) -> Vec<u8> {
        let mut row = Vec::with_capacity(game.moves.len() + 256);
        self.write(game, &mut row).expect("writing to memory cannot fail");
        row
    }

    fn write(self, game: &GameRecord, row: &mut Vec<u8>) -> csv::Result<()> {
        let GameRecord { fixture, costs: [top, bottom], .. } = game;
        let (variant, fallbacks) =
            (&self.manifest.variants[fixture.variant], [top.fallbacks, bottom.fallbacks]);
        let [top_name, bottom_name] =
            fixture.players.map(|player| text_cell(&variant.players[player].name));
        let times = self.has_move_times.then(|| {
            game.move_ms.iter().map(|ms| format!("{ms:.3}")).collect::<Vec<_>>().join(" ")
        });
        csv::WriterBuilder::new()
            .has_headers(false)
            .buffer_capacity(1024)
            .from_writer(row)
            .serialize((
                (fixture.game, text_cell(&variant.name), fixture.pair(), top_name, bottom_name),
                (&game.start, game.opening_plies, &game.moves, game.plies),
                (game.outcome.winner.map_or("draw", Side::name), game.outcome.reason),
                text_cell(&game.detail),
                (top.nodes, bottom.nodes, top.evals, bottom.evals),
                (format!("{:.3}", top.ms), format!("{:.3}", bottom.ms)),
                (
                    if self.has_fallbacks { &fallbacks[..] } else { &[] },
                    times.as_slice(),
                    fixture.opening + 1,
                ),
            ))
    }
}

/// Foreign text as a cell: on one line, and no formula.
fn text_cell(text: &str) -> Cow<'_, str> {
    match escape::line(text) {
        Cow::Borrowed(text) => escape::csv_cell(text),
        Cow::Owned(text) => escape::csv_cell(&text).into_owned().into(),
    }
}

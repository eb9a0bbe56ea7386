//! Shows games in the terminal as they are played: each move, the board, and then the score.

use std::collections::BTreeMap;

use anyhow::Result;
use plylab_common::text::escape;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Playout};
use plylab_engine::search::Failure;
use plylab_experiment::RunObserver;
use plylab_experiment::record::{GameRecord, Record};
use plylab_play::{MoveInfo, Observer};

use super::output::say;

#[derive(Default)]
pub struct Spectator {
    /// The number of this game, if it is one of a run.
    number: Option<u64>,
    /// Top's, then bottom's.
    names: [String; 2],
    /// By name, from the games before this one.
    points: BTreeMap<String, f64>,
    /// This game's, which a person may yet undo.
    outcome: Option<Outcome>,
}

impl Spectator {
    fn show(&self, text: &str) {
        // The game goes on if the output fails. Printing the summary will report that error.
        let _ = say(text);
    }

    fn show_board(&self, playout: &Playout) {
        self.show(&format!("{}\n", playout.rules().diagram(playout.position())));
    }

    fn show_log(&self, entries: &[String]) {
        for line in entries.iter().flat_map(|entry| entry.lines()) {
            self.show(&format!("  log: {line}"));
        }
    }

    fn title(&self, playout: &Playout, side: Side) -> String {
        format!("{} ({})", self.names[side.index()], playout.rules().kind().colour(side))
    }

    /// A side's points, with this game's.
    fn total(&self, side: Side) -> f64 {
        let earlier = self.points.get(&self.names[side.index()]).copied().unwrap_or(0.0);
        earlier + self.outcome.map_or(0.0, |outcome| points(outcome, side))
    }
}

fn points(outcome: Outcome, side: Side) -> f64 {
    outcome.winner.map_or(0.5, |winner| f64::from(winner == side))
}

impl RunObserver for Spectator {
    fn began(&mut self, record: &Record) -> Result<()> {
        let names = record.manifest.names();
        for game in record.games()? {
            let GameRecord { fixture, outcome, .. } = game?;
            for side in Side::BOTH {
                let name = escape::line(names[fixture.player(side)]).into();
                *self.points.entry(name).or_default() += points(outcome, side);
            }
        }
        Ok(())
    }

    fn next_game(&mut self, number: u64) {
        self.number = Some(number);
    }
}

impl Observer for Spectator {
    fn started(&mut self, playout: &Playout, names: [&str; 2]) {
        let totals = Side::BOTH.map(|side| (self.names[side.index()].clone(), self.total(side)));
        self.points.extend(totals);
        self.outcome = None;
        self.names = names.map(|name| escape::line(name).into());
        let [top, bottom] = Side::BOTH.map(|side| self.title(playout, side));
        self.show(&format!(
            "Game {}: {top} against {bottom}; {}",
            self.number.unwrap_or(1),
            playout.rules()
        ));
        self.show_board(playout);
    }

    fn moved(&mut self, playout: &Playout, info: &MoveInfo) {
        let made = playout.rules().line_text(&playout.moves()[playout.moves().len() - 1..]);
        let mover = self.title(playout, playout.position().turn.other());
        let verdict =
            info.score_and_depth.map(|(score, depth)| format!(", depth {depth}, value {score}"));
        let (seconds, verdict) = (info.elapsed.as_secs_f64(), verdict.unwrap_or_default());
        let limit = playout.rules().ply_limit().map(|limit| format!(" of {limit}"));
        let ply = format!("Ply {}{}", playout.plies(), limit.unwrap_or_default());
        let left = info.bank.map(|bank| format!(", {bank} left")).unwrap_or_default();
        self.show(&format!("{ply}: {mover} plays {made}  [{seconds:.2} s{left}{verdict}]"));
        self.show_log(&info.log);
        self.show_board(playout);
    }

    fn logged(&mut self, _: &Playout, _: Side, lines: &[String]) {
        self.show_log(lines);
    }

    fn refused(&mut self, playout: &Playout, why: &str) {
        let mover = self.title(playout, playout.position().turn);
        self.show(&format!("{mover} is asked again: {}", escape::line(why)));
    }

    fn undone(&mut self, playout: &Playout) {
        self.outcome = None;
        self.show(&format!("Taken back to ply {}.", playout.plies()));
        self.show_board(playout);
    }

    fn ended(&mut self, playout: &Playout, outcome: Outcome, detail: &str, _: Option<&Failure>) {
        self.outcome = Some(outcome);
        self.show(&format!("Game over: {}.", outcome.sentence(playout.rules().kind())));
        if let Some(winner) = outcome.winner.filter(|_| !detail.is_empty()) {
            self.show(&format!(
                "{}: {}",
                self.title(playout, winner.other()),
                escape::line(detail)
            ));
        }
        let score = |side: Side| format!("{} {}", self.names[side.index()], self.total(side));
        self.show(&format!("Score: {}, {}\n", score(Side::Top), score(Side::Bottom)));
    }
}

//! Turns what the game loop and the runner tell an observer into the page's events.

use std::collections::HashMap;

use anyhow::Result;
use plylab_common::text::escape;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Playout, Rules};
use plylab_engine::search::Failure;
use plylab_experiment::RunObserver;
use plylab_experiment::record::{GameRecord, LeftOut, Record};
use plylab_play::{MoveInfo, Observer};
use plylab_report::{Labels, duration, short_names};

use super::event::{BoardEvent, LeftOutEntry, MoveNotes, PlayerName};
use super::log::EventLog;

pub struct Broadcast<'a> {
    log: &'a EventLog,
    terminal: &'a mut dyn RunObserver,
    /// A competition's short names, by the whole name.
    short: HashMap<String, String>,
    /// The game in play.
    number: u64,
}

impl<'a> Broadcast<'a> {
    pub fn new(log: &'a EventLog, terminal: &'a mut dyn RunObserver) -> Self {
        Self { log, terminal, short: HashMap::new(), number: 1 }
    }

    fn start(&self, rules: &Rules, start: String, moves: &str, opening: u32, names: [&str; 2]) {
        let alone = short_names(&names);
        let [top, bottom] = [0, 1].map(|side| {
            PlayerName::new(names[side], self.short.get(names[side]).unwrap_or(&alone[side]))
        });
        self.log.record(BoardEvent::Started {
            number: self.number,
            title: rules.to_string(),
            kind: rules.kind(),
            size: rules.geometry().size(),
            start,
            moves: moves.split_ascii_whitespace().map(Into::into).collect(),
            opening,
            top,
            bottom,
        });
    }

    fn end(&self, Outcome { winner, reason }: Outcome, detail: &str) {
        let (result, detail) = (winner.map_or("draw", Side::name), escape::line(detail).into());
        self.log.record(BoardEvent::Ended { result, reason, forfeit: reason.is_forfeit(), detail });
    }

    fn write(&self, side: Side, ply: u32, lines: &[String]) {
        if !lines.is_empty() {
            let lines = lines.iter().map(|line| escape::terminal(line.trim_end()).into()).collect();
            self.log.record(BoardEvent::Logged { side: side.name(), ply, lines });
        }
    }

    /// Shows a game that was played before the run was resumed.
    fn recall(&mut self, game: &GameRecord, record: &Record) -> Result<()> {
        let variant = &record.manifest.variants[game.fixture.variant];
        let names = game.fixture.players.map(|player| variant.players[player].name.as_str());
        let (rules, playout) = (&variant.rules, record.replay(game)?);
        self.number = game.fixture.game;
        let moves = rules.line_text(playout.moves());
        self.start(rules, rules.fen(playout.start()), &moves, game.opening_plies, names);
        self.end(game.outcome, &game.detail);
        Ok(())
    }
}

impl RunObserver for Broadcast<'_> {
    fn began(&mut self, record: &Record) -> Result<()> {
        let (manifest, labels) = (&record.manifest, Labels::new(&record.manifest));
        let names = || manifest.names().into_iter().zip(&labels.players);
        self.short = names().map(|(name, short)| (name.into(), short.clone())).collect();
        let left_out = |(entry, short): (&LeftOut, &String)| LeftOutEntry {
            player: PlayerName::new(&entry.name, short),
            why: escape::line(&entry.why).into(),
            error: escape::terminal(entry.in_full()).into(),
        };
        self.log.record(BoardEvent::Entered {
            players: names().map(|(name, short)| PlayerName::new(name, short)).collect(),
            planned: manifest.planned_games(),
            left_out: manifest.left_out.iter().zip(&labels.left_out).map(left_out).collect(),
        });
        record.games()?.try_for_each(|game| self.recall(&game?, record))?;
        self.terminal.began(record)
    }

    fn next_game(&mut self, number: u64) {
        self.number = number;
        self.terminal.next_game(number);
    }
}

impl Observer for Broadcast<'_> {
    fn started(&mut self, playout: &Playout, names: [&str; 2]) {
        let (rules, moves) = (playout.rules(), playout.rules().line_text(playout.moves()));
        self.start(rules, rules.fen(playout.start()), &moves, playout.plies(), names);
        self.terminal.started(playout, names);
    }

    fn moved(&mut self, playout: &Playout, thought: &MoveInfo) {
        if let Some(made) = playout.moves().last() {
            let text = playout.rules().move_text(made);
            self.log.record(BoardEvent::Moved { text, thought: notes(thought) });
            self.write(playout.position().turn.other(), playout.plies(), &thought.log);
        }
        self.terminal.moved(playout, thought);
    }

    fn logged(&mut self, playout: &Playout, side: Side, lines: &[String]) {
        self.write(side, playout.plies() + 1, lines);
        self.terminal.logged(playout, side, lines);
    }

    fn refused(&mut self, playout: &Playout, why: &str) {
        let line = format!("refused: {}", escape::line(why));
        self.write(playout.position().turn, playout.plies() + 1, &[line]);
        self.terminal.refused(playout, why);
    }

    fn undone(&mut self, playout: &Playout) {
        self.log.record(BoardEvent::Undone { plies: playout.plies() });
        self.terminal.undone(playout);
    }

    fn ended(
        &mut self,
        playout: &Playout,
        outcome: Outcome,
        detail: &str,
        failure: Option<&Failure>,
    ) {
        let error = Vec::from_iter(failure.map(Failure::to_string));
        self.write(playout.position().turn, playout.plies() + 1, &error);
        self.end(outcome, detail);
        self.terminal.ended(playout, outcome, detail, failure);
    }
}

fn notes(MoveInfo { elapsed, score_and_depth, static_eval, .. }: &MoveInfo) -> MoveNotes {
    MoveNotes {
        time: duration(elapsed.as_secs_f64() * 1e3),
        depth: score_and_depth.map(|(_, depth)| depth),
        expects: score_and_depth.and_then(|(score, _)| score.value()),
        win_in: score_and_depth.and_then(|(score, _)| score.win_in()),
        value: static_eval.as_ref().map(|(value, _)| *value),
        terms: static_eval.as_ref().map(|(_, terms)| terms.clone()).unwrap_or_default(),
    }
}

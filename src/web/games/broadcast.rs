//! Keeps what the game loop and the runner tell an observer, for the pages.

use std::time::Duration;

use anyhow::Result;
use plylab_common::text::escape;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Playout};
use plylab_engine::search::Failure;
use plylab_experiment::RunObserver;
use plylab_experiment::record::{GameRecord, LeftOut, Record};
use plylab_play::{MoveInfo, Observer, TimeControl};
use plylab_report::viewer::{PlayerView, TimingView};
use plylab_report::{Labels, duration, short_names};

use super::log::GameLog;
use super::record::{FollowedGame, LeftOutEntry, LogLine, MoveNotes, Roster, page_time_in};

pub struct Broadcast<'a> {
    log: &'a GameLog,
    terminal: &'a mut dyn RunObserver,
    /// A competition's players, in the roster's order.
    names: Vec<String>,
    /// The game in play.
    number: u64,
}

impl<'a> Broadcast<'a> {
    pub fn new(log: &'a GameLog, terminal: &'a mut dyn RunObserver) -> Self {
        Self { log, terminal, names: Vec::new(), number: 1 }
    }

    fn start(&self, playout: Playout, opening: u32, players: [usize; 2]) {
        let game = FollowedGame {
            number: self.number,
            players,
            opening,
            thoughts: vec![None; playout.moves().len()],
            playout,
            timing: None,
            turn_began: None,
            log: Vec::new(),
            people: Vec::new(),
            outcome: None,
            detail: String::new(),
        };
        self.log.record(|records| records.games.push(game));
    }

    fn end(&self, outcome: Outcome, detail: &str) {
        self.log.record_in_game(|game| {
            (game.outcome, game.detail) = (Some(outcome), escape::line(detail).into());
            game.turn_began = None;
            game.timing.iter_mut().for_each(|timing| timing.end(outcome, detail));
        });
    }

    fn write(&self, side: Side, ply: u32, lines: &[String]) {
        let line =
            |text: &String| LogLine { side, ply, text: escape::terminal(text.trim_end()).into() };
        self.log.record_in_game(|game| game.log.extend(lines.iter().map(line)));
    }

    /// Shows a game that was played before the run was resumed.
    fn recall(&mut self, game: &GameRecord, record: &Record) -> Result<()> {
        self.number = game.fixture.game;
        self.start(record.replay(game)?, game.opening_plies, game.fixture.players);
        let timing = TimingView::of_record(game, &record.manifest);
        self.log.record_in_game(|followed| followed.timing = timing);
        self.end(game.outcome, &game.detail);
        Ok(())
    }
}

fn player(name: &str, short: &str) -> PlayerView {
    PlayerView::new(&escape::line(name), short)
}

impl RunObserver for Broadcast<'_> {
    fn began(&mut self, record: &Record) -> Result<()> {
        let (manifest, labels) = (&record.manifest, Labels::new(&record.manifest));
        self.names = manifest.names().into_iter().map(String::from).collect();
        let left_out = |(entry, short): (&LeftOut, &String)| LeftOutEntry {
            player: player(&entry.name, short),
            why: escape::line(&entry.why).into(),
            error: escape::terminal(entry.in_full()).into(),
        };
        let players = self.names.iter().zip(&labels.players);
        let roster = Roster {
            players: players.map(|(name, short)| player(name, short)).collect(),
            planned: Some(manifest.planned_games()),
            left_out: manifest.left_out.iter().zip(&labels.left_out).map(left_out).collect(),
        };
        self.log.record(|records| records.roster = roster);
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
        let players = match names.map(|name| self.names.iter().position(|known| known == name)) {
            [Some(top), Some(bottom)] => [top, bottom],
            // A single game has no roster but its two players.
            _ => {
                let short = short_names(&names);
                let players = vec![player(names[0], &short[0]), player(names[1], &short[1])];
                self.log.record(|records| records.roster.players = players);
                [0, 1]
            }
        };
        self.start(playout.clone(), playout.plies(), players);
        self.terminal.started(playout, names);
    }

    fn clock_started(&mut self, controls: [Option<TimeControl>; 2]) {
        self.log.record_in_game(|game| {
            game.timing.get_or_insert_with(|| TimingView::new(controls));
            game.turn_began = Some(page_time_in(Duration::ZERO));
        });
        self.terminal.clock_started(controls);
    }

    fn moved(&mut self, playout: &Playout, thought: &MoveInfo) {
        if let Some(made) = playout.moves().last() {
            self.log.record_in_game(|game| {
                game.playout.play(made.clone());
                game.thoughts.push(Some(notes(thought)));
                game.turn_began = None;
                if let Some(timing) = &mut game.timing {
                    timing.move_ms.push(thought.elapsed.as_secs_f64() * 1e3);
                }
            });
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
        self.log.record_in_game(|game| {
            game.playout = playout.clone();
            game.thoughts.truncate(playout.moves().len());
            if let Some(timing) = &mut game.timing {
                timing.move_ms.truncate((playout.plies() - game.opening) as usize);
            }
            game.log.retain(|line| line.ply <= playout.plies());
            (game.outcome, game.detail) = (None, String::new());
        });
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

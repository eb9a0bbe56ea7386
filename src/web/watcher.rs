//! Puts the game loop's events into the journal.

use super::event::{Event, Notes};
use super::journal::Journal;
use crate::board::Side;
use crate::play::{Observer, Thought};
use crate::report::duration;
use crate::rules::{Outcome, Playout};
use crate::text::escape;

pub struct Watcher<'a> {
    pub journal: &'a Journal,
    pub terminal: &'a mut dyn Observer,
}

impl Observer for Watcher<'_> {
    fn started(&mut self, playout: &Playout, names: [&str; 2]) {
        let (rules, [top, bottom]) = (playout.rules(), names.map(|name| escape::line(name).into()));
        self.journal.record(Event::Started {
            title: rules.to_string(),
            kind: rules.kind(),
            size: rules.geometry().size(),
            start: rules.fen(playout.start()),
            moves: playout.moves().iter().map(|made| rules.move_text(made)).collect(),
            top,
            bottom,
        });
        self.terminal.started(playout, names);
    }

    fn moved(&mut self, playout: &Playout, thought: &Thought) {
        if let Some(made) = playout.moves().last() {
            let text = playout.rules().move_text(made);
            self.journal.record(Event::Moved { text, thought: notes(thought) });
        }
        self.terminal.moved(playout, thought);
    }

    fn refused(&mut self, playout: &Playout, why: &str) {
        self.journal.record(Event::Refused { why: escape::line(why).into() });
        self.terminal.refused(playout, why);
    }

    fn undone(&mut self, playout: &Playout) {
        self.journal.record(Event::Undone { plies: playout.plies() });
        self.terminal.undone(playout);
    }

    fn ended(&mut self, playout: &Playout, outcome: Outcome, detail: &str) {
        self.journal.record(Event::Ended {
            result: outcome.winner.map_or("draw", Side::name),
            reason: outcome.reason,
            detail: escape::line(detail).into(),
        });
        self.terminal.ended(playout, outcome, detail);
    }
}

fn notes(Thought { elapsed, verdict, log, appraisal, .. }: &Thought) -> Notes {
    Notes {
        time: duration(elapsed.as_secs_f64() * 1e3),
        depth: verdict.map(|(_, depth)| depth),
        expects: verdict.and_then(|(score, _)| score.value()),
        win_in: verdict.and_then(|(score, _)| score.win_in()),
        value: appraisal.as_ref().map(|(value, _)| *value),
        terms: appraisal.as_ref().map(|(_, terms)| terms.clone()).unwrap_or_default(),
        log: log.iter().map(|line| escape::terminal(line.trim_end()).into()).collect(),
    }
}

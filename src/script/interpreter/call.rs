//! The state of the one call that a thread is running: its position, its terms and its log.

use std::cell::RefCell;

use plylab_common::limits;
use plylab_engine::board::{Geometry, Position, Side, Squares};
use plylab_engine::rules::{Rules, Step};
use rhai::ImmutableString;

use super::trail::Trail;
use super::watch::Watch;
use crate::{Script, api};

/// What a script is asked: a position's value for `side`, or the rating of `step` in it.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub position: Position,
    pub ply: u32,
    pub side: Side,
    pub step: Option<Step<Squares>>,
}

impl Question {
    /// The script's function that answers.
    pub fn entry(&self) -> &'static str {
        if self.step.is_some() { api::RATE_MOVE } else { api::EVALUATE }
    }
}

/// What a script says besides its value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    /// Each term's total, in the order first met.
    pub terms: Vec<(String, f64)>,
    pub log: Vec<String>,
}

impl Notes {
    /// Gives a total of 0 to each of the script's terms that has not run.
    pub fn list_terms_of(&mut self, script: &Script) {
        script.evaluated_terms().iter().for_each(|name| self.add(name, 0.0));
    }

    pub(super) fn extend(&mut self, later: Self) {
        self.terms = later.terms;
        later.log.iter().for_each(|line| self.write(line));
    }

    pub(super) fn write(&mut self, line: &str) {
        if self.log.len() < limits::SCRIPT_LOG_LINES {
            self.log.push(shortened(line.trim_end_matches('\n')));
        } else if self.log.len() == limits::SCRIPT_LOG_LINES {
            self.log.push("(the rest of the log is left out)".to_owned());
        }
    }

    pub(super) fn add(&mut self, name: &str, value: f64) {
        let name = shortened(name);
        if let Some((_, total)) = self.terms.iter_mut().find(|(known, _)| *known == name) {
            *total += value;
        } else if self.terms.len() < limits::SCRIPT_LOG_LINES {
            self.terms.push((name, value + 0.0));
        }
    }
}

/// At most a log line's worth of `text`.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(limits::SCRIPT_LOG_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

pub struct Call {
    pub rules: Rules,
    /// None while the top-level constants are being worked out.
    pub question: Option<Question>,
    pub switched_off: Option<ImmutableString>,
    pub notes: Option<Notes>,
    pub trail: Trail,
    /// Only in a trial.
    pub watch: Option<Watch>,
}

thread_local! {
    static CALL: RefCell<Option<Call>> = const { RefCell::new(None) };
}

impl Call {
    pub fn new(rules: Rules, question: Option<Question>) -> Self {
        Self {
            rules,
            question,
            switched_off: None,
            notes: None,
            trail: Trail::default(),
            watch: None,
        }
    }

    /// Makes this the thread's call while `job` runs.
    pub fn run<T>(self, job: impl FnOnce() -> T) -> (T, Self) {
        CALL.set(Some(self));
        let result = job();
        (result, CALL.take().expect("calls do not nest"))
    }

    pub fn with<T>(read: impl FnOnce(&mut Self) -> T) -> T {
        CALL.with_borrow_mut(|call| read(call.as_mut().expect("a script is running")))
    }

    pub fn geometry(&self) -> &Geometry {
        self.rules.geometry()
    }

    /// For the methods of a board, which a script can only have once it has been asked.
    pub fn question(&self) -> &Question {
        self.question.as_ref().expect("a board comes with a question")
    }
}

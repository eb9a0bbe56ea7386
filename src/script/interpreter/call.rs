//! The state of the one call that a thread is running: its position, its terms and its log.

use std::cell::RefCell;

use rhai::{Dynamic, Engine, ImmutableString};

use super::trail::Trail;
use super::{Native, failure, strings};
use crate::board::{Geometry, Position, Side, Squares};
use crate::limits;
use crate::rules::{Rules, Step};
use crate::script::{Number, api};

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
    pub(super) fn extend(&mut self, later: Self) {
        self.terms = later.terms;
        later.log.iter().for_each(|line| self.write(line));
    }

    fn write(&mut self, line: &str) {
        if self.log.len() < limits::SCRIPT_LOG_LINES {
            self.log.push(strings::shortened(line.trim_end_matches('\n')));
        } else if self.log.len() == limits::SCRIPT_LOG_LINES {
            self.log.push("(the rest of the log is left out)".to_owned());
        }
    }

    fn add(&mut self, name: &str, value: f64) {
        let name = strings::shortened(name);
        if let Some((_, total)) = self.terms.iter_mut().find(|(known, _)| *known == name) {
            *total += value;
        } else if self.terms.len() < limits::SCRIPT_LOG_LINES {
            self.terms.push((name, value + 0.0));
        }
    }
}

pub struct Call {
    pub rules: Rules,
    /// None while the top-level constants are being worked out.
    question: Option<Question>,
    pub switched_off: Option<ImmutableString>,
    pub notes: Option<Notes>,
    pub trail: Trail,
}

thread_local! {
    static CALL: RefCell<Option<Call>> = const { RefCell::new(None) };
}

impl Call {
    pub fn new(rules: Rules, question: Option<Question>) -> Self {
        Self { rules, question, switched_off: None, notes: None, trail: Trail::default() }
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

    /// Records a term that favours `white`, or else the side being evaluated for.
    fn term(&mut self, name: &str, white: Option<bool>, value: &Dynamic) -> Native<Dynamic> {
        let number = match (Number::of(value), self.switched_off.as_deref() == Some(name)) {
            (None, _) => return failure(format!("the term `{name:.80}` must be a number")),
            (Some(Number::Int(_)), true) => Number::Int(0),
            (Some(Number::Float(_)), true) => Number::Float(0.0),
            (Some(number), false) => number,
        };
        if let Some((notes, question)) = self.notes.as_mut().zip(self.question.as_ref()) {
            let is_opponents = white == Some(!question.side.is_top());
            notes.add(name, if is_opponents { -number.as_f64() } else { number.as_f64() });
        }
        Ok(number.into())
    }
}

pub fn log(line: &str) {
    Call::with(|call| call.notes.iter_mut().for_each(|notes| notes.write(line)));
}

pub fn register(engine: &mut Engine) {
    engine.on_print(log).on_debug(|line, _, _| log(line));
    engine.register_fn("getSize", || Call::with(|s| i64::from(s.geometry().size())));
    engine.register_fn("getColor", || match Call::with(|s| s.question.map(|q| q.side)) {
        Some(side) => Ok(side.is_top()),
        None => failure("a top-level constant cannot depend on `getColor()`".to_owned()),
    });
    engine.register_fn("term", |name: &str, value: Dynamic| {
        Call::with(|call| call.term(name, None, &value))
    });
    engine.register_fn("term", |name: &str, white: bool, value: Dynamic| {
        Call::with(|call| call.term(name, Some(white), &value))
    });
    engine.register_fn(super::trail::MARK, |line: i64, column: i64| {
        Call::with(|call| call.trail.pass(rhai::Position::new(line as u16, column as u16)));
    });
}

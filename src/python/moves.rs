//! A move, as Python holds it.

use std::hash::{DefaultHasher, Hash, Hasher};

use plylab_engine::board::Position;
use plylab_engine::rules::{self, Playout, RuleOptions, Rules};
use pyo3::basic::CompareOp;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use crate::arguments::value_error;
use crate::values;

/// A legal move. `str(move)` is its notation, such as `11-15`.
///
/// Moves compare, sort and hash as their notation does, so one that was good in one position can be
/// looked for, or pushed, in another.
#[pyclass(frozen, module = "plylab")]
pub struct Move {
    legal: rules::Move,
    rules: Rules,
    /// Where it is known to be legal, so that pushing it there needs no check.
    position: Position,
}

impl Move {
    /// `legal` must be one of the position's moves.
    pub fn new(rules: &Rules, position: &Position, legal: rules::Move) -> Self {
        Self { legal, rules: *rules, position: *position }
    }

    pub fn legal(&self) -> &rules::Move {
        &self.legal
    }

    /// Whether it was made for a game's present position.
    pub fn belongs_to(&self, playout: &Playout) -> bool {
        self.position == *playout.position() && self.rules == *playout.rules()
    }

    /// The move with the same notation in a game's present position.
    pub fn find_in(&self, playout: &Playout) -> PyResult<rules::Move> {
        let (rules, text) = (playout.rules(), self.text());
        if !self.rules.has_same_board(rules) {
            return Err(value_error(format!("{text} is a move of {}, not {rules}", self.rules)));
        }
        rules.read_move(playout.position(), &text).map_err(value_error)
    }

    fn text(&self) -> String {
        self.rules.move_text(&self.legal)
    }
}

#[pymethods]
impl Move {
    /// Each (row, col) that the piece stands on, from first to last. A piece that is placed has
    /// one, and a pass has none.
    #[getter]
    fn path<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyTuple>> {
        let place = |&square| values::place(py, self.rules.geometry(), square);
        self.legal.path().iter().map(place).collect()
    }

    /// The (row, col) of each enemy piece that it takes, or turns over.
    #[getter]
    fn victims<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        values::places(py, self.rules.geometry(), self.legal.victims())
    }

    /// Whether it takes pieces off the board.
    #[getter]
    fn is_capture(&self) -> bool {
        self.legal.is_capture()
    }

    fn __str__(&self) -> String {
        self.text()
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.text())
    }

    fn __richcmp__(&self, other: &Self, comparison: CompareOp) -> bool {
        comparison.matches(self.text().cmp(&other.text()))
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.text().hash(&mut hasher);
        hasher.finish()
    }

    /// It is pickled as a board that parses its text.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let setup = rule_keywords(py, &self.rules)?;
        setup.set_item("fen", self.rules.fen(&self.position))?;
        let board = py.import("plylab")?.getattr("Board")?.call((), Some(&setup))?;
        (board.getattr("parse_move")?, (self.text(),)).into_pyobject(py)
    }
}

/// The keywords that give a `Board` these rules.
pub fn rule_keywords<'py>(py: Python<'py>, rules: &Rules) -> PyResult<Bound<'py, PyDict>> {
    let keywords = PyDict::new(py);
    for (key, value) in RuleOptions::from(*rules).pairs() {
        match value.parse::<u32>() {
            Ok(number) => keywords.set_item(key, number)?,
            Err(_) => keywords.set_item(key, value)?,
        }
    }
    Ok(keywords)
}

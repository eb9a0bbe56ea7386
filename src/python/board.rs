//! A game in progress, in the manner of python-chess.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use plylab_engine::board::{Side, Squares};
use plylab_engine::rules::{self, Outcome, Playout, RuleOptions, Rules};
use plylab_report::drawing;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};

use crate::arguments::{keywords, side, text_of, type_error, value_error, warn};
use crate::moves::{Move, rule_keywords};
use crate::values;

static PUSHES: AtomicU64 = AtomicU64::new(0);

/// How many moves `Board.push` has made in this process. They are a bot's nodes.
#[pyfunction]
pub fn pushes() -> u64 {
    PUSHES.load(Ordering::Relaxed)
}

/// A game in progress: its rules, its position, and the moves that led there.
///
/// It starts from `fen`, or else the usual position, and plays any `moves`. The other rules are
/// keywords: `rows`, `captures`, `ending`, `max_plies` and `quiet_plies`.
#[pyclass(mapping, module = "plylab")]
pub struct Board {
    playout: Playout,
    /// The playout's moves as Python's objects. Making one anew for each `pop` would be slow.
    made: Vec<Py<Move>>,
    /// Spares judging a position again for each move that is tried in it.
    is_known_to_go_on: AtomicBool,
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(
        signature = (game = "draughts".to_owned(), size = None, fen = None, *, moves = None, **rules),
        text_signature = "(game='draughts', size=None, fen=None, *, moves=None, **rules)"
    )]
    fn new(
        py: Python<'_>,
        #[pyo3(from_py_with = game_name)] game: String,
        size: Option<&Bound<'_, PyAny>>,
        fen: Option<&str>,
        moves: Option<&Bound<'_, PyAny>>,
        rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let mut options = RuleOptions::default();
        options.set("game", &game).map_err(value_error)?;
        let size = size.map(|size| ("size".to_owned(), size.clone()));
        for (key, value) in keywords(rules)?.into_iter().chain(size) {
            options.set(&key, &text_of(&key, &value)?).map_err(value_error)?;
        }
        let rules = Rules::new(options).map_err(value_error)?;
        let mut start = rules.start();
        if let Some(fen) = fen {
            let read = rules.read_fen(fen).map_err(value_error)?;
            read.warning.iter().try_for_each(|warning| warn(py, warning))?;
            start = read.position;
        }
        let mut board = Self {
            playout: Playout::new(rules, start),
            made: Vec::new(),
            is_known_to_go_on: false.into(),
        };
        moves.map(|moves| board.play_all(moves)).transpose()?;
        Ok(board)
    }

    /// A new list of the moves that can be made. There are none once the game is over, even if it
    /// is drawn.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let moves = if self.is_game_over() { Vec::new() } else { self.playout.legal_moves() };
        PyList::new(py, moves.into_iter().map(|legal| self.move_here(legal)))
    }

    /// Makes a move, which may be given as its text. Raises ValueError if it is illegal.
    fn push(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        self.play(r#move)?;
        PUSHES.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    /// Takes back the last move, and returns it. Raises IndexError if there is none.
    fn pop(&mut self) -> PyResult<Py<Move>> {
        let undone = self.made.pop();
        let undone =
            undone.ok_or_else(|| PyIndexError::new_err("there is no move to take back"))?;
        self.playout.undo();
        *self.is_known_to_go_on.get_mut() = true;
        Ok(undone)
    }

    /// The legal move that a text names. Raises ValueError, with the reason, if there is none.
    fn parse_move<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Move>> {
        self.checked(text)
    }

    /// Whether `push` would take this move or text.
    fn is_legal(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        match self.checked(r#move) {
            Err(error) if error.is_instance_of::<PyTypeError>(r#move.py()) => Err(error),
            checked => Ok(checked.is_ok()),
        }
    }

    /// True if the `white` side, which starts at the top, is to move.
    #[getter]
    fn turn(&self) -> bool {
        self.playout.position().turn.is_top()
    }

    /// How the game has ended, or None while it goes on.
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.ending().map(|outcome| values::outcome(py, outcome)).transpose()
    }

    /// Whether there is an outcome.
    fn is_game_over(&self) -> bool {
        self.ending().is_some()
    }

    fn __getitem__<'py>(
        &self,
        py: Python<'py>,
        place: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let ((row, col), rows, columns) = (row_and_column(place)?, self.rows(), self.columns());
        if !(0..rows.into()).contains(&row) || !(0..columns.into()).contains(&col) {
            return Err(PyIndexError::new_err(format!(
                "[{row}, {col}] is off the board, whose corners are [0, 0] and [{}, {}]",
                rows - 1,
                columns - 1
            )));
        }
        let square = self.playout.rules().geometry().square_at(row as u32, col as u32);
        values::piece(py, square.and_then(|square| self.playout.position().piece_on(square)))
    }

    /// The (row, col) of each of a side's men. A pawn or a disc is a man.
    fn men<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = side)] white: Side,
    ) -> PyResult<Bound<'py, PyList>> {
        self.places(py, self.playout.position().men(white))
    }

    /// The (row, col) of each of a side's kings.
    fn kings<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = side)] white: Side,
    ) -> PyResult<Bound<'py, PyList>> {
        self.places(py, self.playout.position().kings_of(white))
    }

    /// The (row, col) of each of a side's men and kings.
    fn pieces<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = side)] white: Side,
    ) -> PyResult<Bound<'py, PyList>> {
        self.places(py, self.playout.position().pieces(white))
    }

    /// Each (row, col) on which a side's legal moves would end, if it were to move.
    fn targets<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = side)] white: Side,
    ) -> PyResult<Bound<'py, PyList>> {
        let targets = self.playout.rules().targets(self.playout.position(), white);
        self.places(py, targets)
    }

    /// How many moves a side would have if it were to move, leaving out a pass.
    fn mobility(&self, #[pyo3(from_py_with = side)] white: Side) -> u64 {
        self.playout.rules().mobility(self.playout.position(), white)
    }

    /// The position as text, such as `B:W21,22,K5:B1,2`.
    fn fen(&self) -> String {
        self.playout.rules().fen(self.playout.position())
    }

    /// A key for a table of positions. Two boards of one game and size have the same key only if
    /// they have the same pieces and side to move.
    fn key<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let (position, limbs) = (self.playout.position(), self.playout.rules().geometry().limbs());
        let sets = [position.top, position.bottom, position.kings];
        let words = sets.iter().flat_map(|set| &set.0[..limbs]);
        PyBytes::new_with(py, 1 + sets.len() * limbs * size_of::<u64>(), |key| {
            key[0] = self.turn().into();
            for (bytes, word) in key[1..].as_chunks_mut().0.iter_mut().zip(words) {
                *bytes = word.to_le_bytes();
            }
            Ok(())
        })
    }

    /// A new list of the moves so far.
    #[getter]
    fn move_stack(&self, py: Python<'_>) -> Vec<Py<Move>> {
        self.made.iter().map(|made| made.clone_ref(py)).collect()
    }

    /// How many moves have been made, by both sides.
    fn ply(&self) -> u32 {
        self.playout.plies()
    }

    /// The plies until pieces are counted, under the competition ending. Otherwise it is None.
    #[getter]
    fn plies_left(&self) -> Option<u32> {
        self.playout.plies_left()
    }

    /// The game's name, such as `draughts`.
    #[getter]
    fn game(&self) -> &'static str {
        self.playout.rules().kind().name()
    }

    /// How many rows the board has.
    #[getter]
    fn rows(&self) -> u32 {
        self.playout.rules().geometry().rows()
    }

    /// How many columns the board has.
    #[getter]
    fn columns(&self) -> u32 {
        self.playout.rules().geometry().columns()
    }

    /// All the rules as keywords, so that `Board(**board.rules)` is a new game of the same kind.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        rule_keywords(py, self.playout.rules())
    }

    /// A board with the same rules and moves, which changes apart from this one.
    fn copy(&self, py: Python<'_>) -> Self {
        Self {
            playout: self.playout.clone(),
            made: self.move_stack(py),
            is_known_to_go_on: false.into(),
        }
    }

    fn __copy__(&self, py: Python<'_>) -> Self {
        self.copy(py)
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, py: Python<'_>, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy(py)
    }

    /// It is pickled as its rules, its first position and its moves, which any version can read.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (rules, setup) = (self.playout.rules(), self.rules(py)?);
        let moves = self.playout.moves().iter().map(|made| rules.move_text(made));
        setup.set_item("fen", rules.fen(self.playout.start()))?;
        setup.set_item("moves", PyList::new(py, moves)?)?;
        let construct = py.import("copyreg")?.getattr("__newobj_ex__")?;
        (construct, (py.get_type::<Self>(), PyTuple::empty(py), setup)).into_pyobject(py)
    }

    /// The same rules and position, however it was reached.
    fn __eq__(&self, other: &Self) -> bool {
        let (own, other) = (&self.playout, &other.playout);
        own.position() == other.position() && own.rules() == other.rules()
    }

    fn __str__(&self) -> String {
        self.playout.rules().diagram(self.playout.position()).to_string()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let kind = self.playout.rules().kind();
        let usual = rule_keywords(py, &Rules::usual(kind, kind.properties().sizes.usual))?;
        let mut text = format!("Board('{kind}'");
        for (key, value) in self.rules(py)?.iter() {
            if value.ne(usual.get_item(&key)?)? {
                text += &format!(", {key}={value:?}");
            }
        }
        Ok(format!("{text}, fen='{}')", self.fen()))
    }

    /// The picture that a notebook shows.
    fn _repr_svg_(&self) -> PyResult<String> {
        drawing::latest_position(&self.playout).svg().map_err(value_error)
    }
}

impl Board {
    pub fn playout(&self) -> &Playout {
        &self.playout
    }

    /// A `Move` or its text, as a move of the present position, if it can be played now.
    fn checked<'py>(&self, given: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Move>> {
        let (rules, position) = (self.playout.rules(), self.playout.position());
        if let Some(outcome) = self.ending() {
            let ending = outcome.sentence(rules.kind());
            return Err(value_error(format!(
                "`{given}` comes after the end of the game: {ending}"
            )));
        }
        let legal = if let Ok(chosen) = given.cast_exact::<Move>() {
            if chosen.get().belongs_to(&self.playout) {
                return Ok(chosen.clone());
            }
            chosen.get().find_in(&self.playout)?
        } else if let Ok(text) = given.cast::<PyString>() {
            rules.read_move(position, &text.to_cow()?).map_err(value_error)?
        } else {
            let example = rules.move_text(&self.playout.legal_moves()[0]);
            let advice = format!("give one of board.legal_moves, or a text such as \"{example}\"");
            return Err(type_error("a move is a Move or its text", given, &advice));
        };
        Bound::new(given.py(), self.move_here(legal))
    }

    fn play(&mut self, given: &Bound<'_, PyAny>) -> PyResult<()> {
        let chosen = self.checked(given)?;
        self.playout.play(chosen.get().legal().clone());
        self.made.push(chosen.unbind());
        *self.is_known_to_go_on.get_mut() = false;
        Ok(())
    }

    fn ending(&self) -> Option<Outcome> {
        if self.is_known_to_go_on.load(Ordering::Relaxed) {
            return None;
        }
        let outcome = self.playout.outcome();
        self.is_known_to_go_on.store(outcome.is_none(), Ordering::Relaxed);
        outcome
    }

    /// `moves` is a list, or a text such as a cell of `games.csv`.
    fn play_all(&mut self, moves: &Bound<'_, PyAny>) -> PyResult<()> {
        let is_text = moves.is_instance_of::<PyString>();
        let moves = if is_text { &moves.call_method0("split")? } else { moves };
        moves.try_iter()?.try_for_each(|given| self.play(&given?))
    }

    fn move_here(&self, legal: rules::Move) -> Move {
        Move::new(self.playout.rules(), self.playout.position(), legal)
    }

    fn places<'py>(&self, py: Python<'py>, squares: Squares) -> PyResult<Bound<'py, PyList>> {
        values::places(py, self.playout.rules().geometry(), squares)
    }
}

/// python-chess takes a FEN first, and so may a student here.
fn game_name(game: &Bound<'_, PyAny>) -> PyResult<String> {
    let advice = "write such as Board(\"draughts\", size=10), or board.copy() for a copy";
    let name: String =
        game.extract().map_err(|_| type_error("the game is a name", game, advice))?;
    if name.contains(':') {
        return Err(value_error(format!("the game comes first; write Board(fen={name:?})")));
    }
    Ok(name)
}

fn row_and_column(place: &Bound<'_, PyAny>) -> PyResult<(i64, i64)> {
    let Ok((row, col)) = place.extract::<(Bound<'_, PyAny>, Bound<'_, PyAny>)>() else {
        let advice = "write board[row, col], with one pair of brackets";
        return Err(type_error("a square is a row and a column", place, advice));
    };
    let whole = |number: Bound<'_, PyAny>| {
        let advice = "they count from 0, and `//` divides to a whole number";
        number.extract().map_err(|_| type_error("a row or a column is an int", &number, advice))
    };
    Ok((whole(row)?, whole(col)?))
}

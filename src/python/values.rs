//! The small values that the module returns. `plylab/_values.py` declares their classes.

use plylab_common::limits;
use plylab_engine::board::{Geometry, Piece, Side, Square, Squares, Word};
use plylab_engine::rules::Outcome;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

/// A new value of one of those classes.
pub fn new<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module = MODULE.get_or_try_init(py, || py.import("plylab._values").map(Bound::unbind))?;
    module.bind(py).getattr(class)?.call1(fields)
}

pub fn outcome(py: Python<'_>, Outcome { winner, reason }: Outcome) -> PyResult<Bound<'_, PyAny>> {
    new(py, "Outcome", (winner.map(Side::is_top), reason.name()))
}

/// What is on a square. There are only five answers, so each is made once.
pub fn piece(py: Python<'_>, piece: Option<Piece>) -> PyResult<Bound<'_, PyAny>> {
    static PIECES: [PyOnceLock<Py<PyAny>>; 5] = [const { PyOnceLock::new() }; 5];
    let (king, white) = piece.map_or((false, false), |piece| (piece.king, piece.side.is_top()));
    let index = piece.map_or(4, |_| 2 * usize::from(king) + usize::from(white));
    let make = || new(py, "Piece", (piece.is_none(), king, white)).map(Bound::unbind);
    Ok(PIECES[index].get_or_try_init(py, make)?.bind(py).clone())
}

/// A square as `(row, col)`. Each such tuple is made once.
pub fn place<'py>(py: Python<'py>, geometry: &Geometry, square: Square) -> Bound<'py, PyTuple> {
    const SIDE: usize = limits::BOARD_SIZE as usize;
    static PLACES: [PyOnceLock<Py<PyTuple>>; SIDE * SIDE] =
        [const { PyOnceLock::new() }; SIDE * SIDE];
    let (row, col) = (geometry.row_of(square) as usize, geometry.col_of(square) as usize);
    let make = || PyTuple::new(py, [row, col]).expect("any number converts").unbind();
    PLACES[row * SIDE + col].get_or_init(py, make).bind(py).clone()
}

/// A set of squares as a list of `(row, col)`, in reading order.
pub fn places<'py>(
    py: Python<'py>,
    geometry: &Geometry,
    squares: Squares,
) -> PyResult<Bound<'py, PyList>> {
    let mut rest = squares;
    // Counting first lets the list be made at its full length.
    let each = (0..squares.count()).map(|_| {
        let square = rest.first();
        rest = rest.without_first();
        place(py, geometry, square)
    });
    PyList::new(py, each)
}

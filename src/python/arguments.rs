//! Python's arguments as the text that plylab reads everywhere, and its errors as exceptions.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use plylab_common::text::escape;
use plylab_engine::board::Side;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

/// The keys whose values are lengths of time. In Python a plain number there is seconds.
const TIMES: [&str; 3] = ["time", "timeout", "clock"];

/// The keywords of a call, leaving out those that are `None`.
pub fn keywords<'py>(
    given: Option<&Bound<'py, PyDict>>,
) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
    let pairs = given.into_iter().flat_map(|given| given.iter());
    let set = pairs.filter(|(_, value)| !value.is_none());
    set.map(|(key, value)| Ok((key.extract()?, value))).collect()
}

/// A keyword's value, as it would be typed on a command line.
pub fn text_of(key: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    if let Ok(switch) = value.cast::<PyBool>() {
        Ok(switch.is_true().to_string())
    } else if TIMES.contains(&key)
        && let Ok(seconds) = value.extract::<f64>()
    {
        Ok(format!("{seconds:.6}s"))
    } else {
        value.str()?.extract()
    }
}

/// A value that is a text or a path, as text.
pub fn path_text(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let path = value.extract::<PathBuf>()?.into_os_string();
    path.into_string().map_err(|path| value_error(format!("{} is not Unicode", path.display())))
}

/// Whether a value is one text or path, and no collection of them.
pub fn is_text_or_path(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(value.is_instance_of::<PyString>() || value.hasattr("__fspath__")?)
}

/// A side, as `board.turn` gives it. A number is refused, since 1 and -1 would both be true.
pub fn side(white: &Bound<'_, PyAny>) -> PyResult<Side> {
    let advice = "give board.turn for the side to move, and `not board.turn` for the other";
    let refusal = |_| type_error("a side is True or False", white, advice);
    white.extract().map(Side::from_top).map_err(refusal)
}

/// Says what is wanted, what was given, and what to write instead.
pub fn type_error(rule: &str, given: &Bound<'_, PyAny>, advice: &str) -> PyErr {
    match given.get_type().name() {
        Ok(kind) => PyTypeError::new_err(format!("{rule}, not {kind}; {advice}")),
        Err(error) => error,
    }
}

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(escape::terminal(&cause.to_string()).into_owned())
}

/// An `OSError` if the system refused something, and otherwise a `ValueError`.
pub fn exception(error: plylab::Error) -> PyErr {
    match error.io_kind() {
        Some(kind) => io::Error::new(kind, escape::terminal(&error.to_string())).into(),
        None => value_error(error),
    }
}

/// Issues a `UserWarning` at the caller's line.
pub fn warn(py: Python<'_>, text: &str) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (escape::terminal(text),)).map(drop)
}

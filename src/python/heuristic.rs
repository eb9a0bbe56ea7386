//! A script, asked about any board.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plylab::{HeuristicSource, Limit, Value};
use plylab_common::text::parse_duration;
use plylab_engine::rules::{Playout, Rules};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyTuple, PyType};

use crate::arguments::{
    exception, is_text_or_path, keywords, path_text, text_of, type_error, value_error, warn,
};
use crate::board::Board;
use crate::moves::Move;
use crate::{values, worker};

type Compiled = Vec<(Rules, Arc<plylab::Heuristic>)>;

/// An evaluation function: a Rhai or Java file, or the name of a shipped one.
///
/// The keywords are a player's keys, such as `quiescence=False`, or the script's own parameters.
/// Its files are read now, so make it again after you edit them.
#[pyclass(frozen, module = "plylab")]
pub struct Heuristic {
    /// As on the command line.
    player: String,
    source: HeuristicSource,
    /// For each set of rules that it has met.
    compiled: Mutex<Compiled>,
}

#[pymethods]
impl Heuristic {
    #[new]
    #[pyo3(signature = (script, **keys))]
    fn new(script: &Bound<'_, PyAny>, keys: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        if !is_text_or_path(script)? {
            let advice = "give a Rhai or Java file, or a shipped one such as \"champion\"";
            return Err(type_error("a script is a name or a path", script, advice));
        }
        let mut player = path_text(script)?;
        for (key, value) in keywords(keys)? {
            player += &format!(",{key}={}", text_of(&key, &value)?);
        }
        Self::read(script.py(), player)
    }

    /// The value of the position for the side to move, with no search.
    fn value(&self, board: &Bound<'_, PyAny>) -> PyResult<f64> {
        let (heuristic, game) = self.prepare(board)?;
        board.py().detach(|| heuristic.value(&game.into())).map_err(exception)
    }

    /// The parts of that value which the script names with `term`, each with its total.
    fn terms<'py>(&self, board: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        let (py, (heuristic, game)) = (board.py(), self.prepare(board)?);
        py.detach(|| heuristic.terms(&game.into())).map_err(exception)?.into_py_dict(py)
    }

    /// Finds the best move. It stops at the first limit that it meets; `time` is in seconds.
    /// With no limit here or among its keys, the depth is 6.
    #[pyo3(signature = (board, depth = None, *, nodes = None, time = None))]
    fn search<'py>(
        &self,
        board: &Bound<'py, PyAny>,
        depth: Option<&Bound<'py, PyAny>>,
        nodes: Option<&Bound<'py, PyAny>>,
        time: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut limits = Vec::new();
        if let Some(depth) = depth {
            limits.push(Limit::Depth(count("depth", depth)?.try_into().unwrap_or(u32::MAX)));
        }
        if let Some(nodes) = nodes {
            limits.push(Limit::Nodes(count("nodes", nodes)?));
        }
        if let Some(time) = time {
            limits.push(Limit::Time(parse_duration(&text_of("time", time)?).map_err(value_error)?));
        }
        let (py, (heuristic, game)) = (board.py(), self.prepare(board)?);
        let start = game.clone().into();
        let found = worker::run(py, move |stop| heuristic.search_until(&start, &limits, stop))?;
        let line = moves_along(py, game, &found.line)?;
        let (value, plies_to_end) = match found.value {
            Value::Estimate(value) => (value, None),
            Value::WinIn(plies) => (f64::INFINITY, Some(plies)),
            Value::LossIn(plies) => (f64::NEG_INFINITY, Some(plies)),
        };
        let best = line[0].clone();
        values::new(py, "SearchResult", (best, value, plies_to_end, line, found.depth, found.nodes))
    }

    /// It is pickled as its player and the digest of its files, which must still be the same.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let restore = py.get_type::<Self>().getattr("_restore")?;
        (restore, (self.as_player(py)?, self.source.digest())).into_pyobject(py)
    }

    #[classmethod]
    fn _restore(
        class: &Bound<'_, PyType>,
        player: String,
        digest: Option<String>,
    ) -> PyResult<Self> {
        Self::read_unchanged(class.py(), player, digest)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("Heuristic({:?})", PyString::new(py, &self.player))
    }
}

impl Heuristic {
    fn read(py: Python<'_>, player: String) -> PyResult<Self> {
        let source = py.detach(|| HeuristicSource::read(&player)).map_err(exception)?;
        Ok(Self { player, source, compiled: Mutex::default() })
    }

    fn read_unchanged(py: Python<'_>, player: String, digest: Option<String>) -> PyResult<Self> {
        let read = Self::read(py, player)?;
        if read.source.digest() != digest {
            return Err(value_error(format!(
                "the files of `{}` have changed since this Heuristic was made; make it again, \
                 or keep each version in a file of its own",
                read.player
            )));
        }
        Ok(read)
    }

    /// Its text as a player. Whoever takes that reads the files again, so they must be unchanged.
    pub fn as_player(&self, py: Python<'_>) -> PyResult<String> {
        Ok(Self::read_unchanged(py, self.player.clone(), self.source.digest())?.player)
    }

    /// The script compiled for a board's rules, and a copy of the game, which other threads may
    /// then change.
    fn prepare(&self, board: &Bound<'_, PyAny>) -> PyResult<(Arc<plylab::Heuristic>, Playout)> {
        let advice = "make one with such as Board(\"draughts\", fen=text)";
        let refusal = |_| type_error("a heuristic judges a Board", board, advice);
        let board = board.cast::<Board>().map_err(refusal)?;
        let game = board.try_borrow()?.playout().clone();
        if let Some((_, known)) = self.compiled().iter().find(|(rules, _)| rules == game.rules()) {
            return Ok((known.clone(), game));
        }
        let (source, sample) = (self.source.clone(), game.clone().into());
        let compile = move |_: &_| plylab::Heuristic::compile(&source, &sample);
        let heuristic = Arc::new(worker::run(board.py(), compile)?);
        self.compiled().push((*game.rules(), heuristic.clone()));
        heuristic.warnings().iter().try_for_each(|warning| warn(board.py(), warning))?;
        Ok((heuristic, game))
    }

    fn compiled(&self) -> MutexGuard<'_, Compiled> {
        self.compiled.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The value of a limit such as `depth`.
fn count(key: &str, value: &Bound<'_, PyAny>) -> PyResult<u64> {
    let advice = "write such as depth=6 or nodes=10_000, or time=0.5 for seconds";
    let rule = format!("{key} is an int");
    let number: i128 = value.extract().map_err(|_| type_error(&rule, value, advice))?;
    number.try_into().map_err(|_| value_error(format!("{key} cannot be {number}")))
}

/// A line that a search found from the present position of `game`.
fn moves_along<'py>(
    py: Python<'py>,
    mut game: Playout,
    line: &[plylab::Move],
) -> PyResult<Vec<Bound<'py, Move>>> {
    let mut moves = Vec::new();
    for found in line {
        let (rules, position) = (game.rules(), game.position());
        let legal = rules.read_move(position, &found.to_string()).map_err(value_error)?;
        moves.push(Bound::new(py, Move::new(rules, position, legal.clone()))?);
        game.play(legal);
    }
    Ok(moves)
}

//! A script, asked about any board.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plylab::{HeuristicSource, Limit, Value};
use plylab_common::text::parse_duration;
use plylab_engine::rules::{Playout, Rules};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use crate::arguments::{exception, keywords, player_text, text_of, value_error, warn};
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
        let mut player = player_text(script)?;
        for (key, value) in keywords(keys)? {
            player += &format!(",{key}={}", text_of(&key, &value)?);
        }
        let source = script.py().detach(|| HeuristicSource::read(&player)).map_err(exception)?;
        Ok(Self { player, source, compiled: Mutex::default() })
    }

    /// The value of the position for the side to move, with no search.
    fn value(&self, board: &Bound<'_, Board>) -> PyResult<f64> {
        let (heuristic, game) = self.prepare(board)?;
        board.py().detach(|| heuristic.value(&game.into())).map_err(exception)
    }

    /// The parts of that value which the script names with `term`, each with its total.
    fn terms<'py>(&self, board: &Bound<'py, Board>) -> PyResult<Bound<'py, PyDict>> {
        let (py, (heuristic, game)) = (board.py(), self.prepare(board)?);
        py.detach(|| heuristic.terms(&game.into())).map_err(exception)?.into_py_dict(py)
    }

    /// Finds the best move. It stops at the first limit that it meets; `time` is in seconds.
    /// With no limit here or among its keys, the depth is 6.
    #[pyo3(signature = (board, depth = None, *, nodes = None, time = None))]
    fn search<'py>(
        &self,
        board: &Bound<'py, Board>,
        depth: Option<u32>,
        nodes: Option<u64>,
        time: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut limits = Vec::from_iter(depth.map(Limit::Depth));
        limits.extend(nodes.map(Limit::Nodes));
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

    fn __repr__(&self, py: Python<'_>) -> String {
        format!("Heuristic({:?})", PyString::new(py, &self.player))
    }
}

impl Heuristic {
    /// The script compiled for a board's rules, and a copy of the game, which other threads may
    /// then change.
    fn prepare(&self, board: &Bound<'_, Board>) -> PyResult<(Arc<plylab::Heuristic>, Playout)> {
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

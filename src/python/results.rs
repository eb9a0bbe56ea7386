//! A results folder, as rows that pandas takes.

use std::path::{Path, PathBuf};

use plylab::{Cell, Table};
use plylab_common::text::{counted, quoted_list};
use pyo3::exceptions::PyFileNotFoundError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::arguments::{exception, value_error};
use crate::{values, worker};

/// The results in a folder, which need not be finished. Nothing is written.
///
/// All is read now, so it stays the same if another run takes the folder.
#[pyclass(frozen, module = "plylab")]
pub struct Results {
    results: plylab::Results,
    /// The rows of `standings.csv`, as dicts.
    #[pyo3(get)]
    standings: Py<PyList>,
    /// The rows of `pairings.csv`, as dicts.
    #[pyo3(get)]
    pairings: Py<PyList>,
    /// The rows of `games.csv`, as dicts.
    #[pyo3(get)]
    games: Py<PyList>,
}

#[pymethods]
impl Results {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        if !folder.exists() {
            let cause = format!("there is no folder {}", folder.display());
            return Err(PyFileNotFoundError::new_err(cause));
        }
        Self::of(py, worker::run(py, move |_| plylab::Results::open(folder))?)
    }

    /// The folder, which also holds `report.html`.
    #[getter]
    fn folder(&self) -> &Path {
        self.results.folder()
    }

    /// The warnings and notes that the report gives beside its tables.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.results.warnings().to_vec()
    }

    /// Whether a player lost a game through a fault, or was left out.
    #[getter]
    fn has_faults(&self) -> bool {
        self.results.has_faults()
    }

    /// One of the charts: `win-rates`, `outcomes`, `head-to-head`, or `sweep` if there is a sweep.
    fn chart<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let Some(svg) = py.detach(|| self.results.chart(name)).map_err(exception)? else {
            let names = quoted_list(&self.results.chart_names());
            return Err(value_error(format!("there is no chart `{name}`; there are {names}")));
        };
        values::new(py, "Chart", (svg,))
    }

    /// The chart that a notebook shows.
    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let results = &self.results;
        let first = || results.chart_names().first().map_or(Ok(None), |name| results.chart(name));
        py.detach(first).map_err(exception)
    }

    fn __str__(&self) -> String {
        self.results.to_string()
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let games = counted(self.games.bind(py).len() as u64, "game");
        format!("<Results of {games} in {}>", self.folder().display())
    }
}

impl Results {
    pub fn of(py: Python<'_>, results: plylab::Results) -> PyResult<Self> {
        let games = py.detach(|| results.games_table()).map_err(exception)?;
        Ok(Self {
            standings: rows(py, results.standings_table())?,
            pairings: rows(py, results.pairings_table())?,
            games: rows(py, games)?,
            results,
        })
    }
}

fn rows(py: Python<'_>, table: Table) -> PyResult<Py<PyList>> {
    let columns: Vec<_> = table.columns.iter().map(|name| PyString::new(py, name)).collect();
    let rows = PyList::empty(py);
    for cells in table.rows {
        let row = PyDict::new(py);
        for (column, cell) in columns.iter().zip(cells) {
            match cell {
                Cell::Text(text) => row.set_item(column, text)?,
                Cell::Count(count) => row.set_item(column, count)?,
                Cell::Number(number) => row.set_item(column, number)?,
                Cell::Unknown => row.set_item(column, py.None())?,
            }
        }
        rows.append(row)?;
        py.check_signals()?;
    }
    Ok(rows.unbind())
}

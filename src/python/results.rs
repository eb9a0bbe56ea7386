//! A results folder, as rows that pandas takes.

use std::path::PathBuf;

use plylab::{Cell, Table};
use plylab_common::text::{counted, quoted_list};
use pyo3::exceptions::PyFileNotFoundError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};

use crate::arguments::{exception, value_error};
use crate::{values, worker};

/// The results in a folder, which need not be finished. Nothing is written.
///
/// All is read now, so it stays the same if another run takes the folder, and so does a pickle of it.
#[pyclass(frozen, module = "plylab")]
pub struct Results {
    /// The folder, which also holds `report.html`.
    #[pyo3(get)]
    folder: PathBuf,
    /// The rows of `standings.csv`, as dicts.
    #[pyo3(get)]
    standings: Py<PyList>,
    /// The rows of `pairings.csv`, as dicts.
    #[pyo3(get)]
    pairings: Py<PyList>,
    /// The rows of `games.csv`, as dicts.
    #[pyo3(get)]
    games: Py<PyList>,
    /// The warnings and notes that the report gives beside its tables.
    #[pyo3(get)]
    warnings: Vec<String>,
    /// Whether a player lost a game through a fault, or was left out.
    #[pyo3(get)]
    has_faults: bool,
    /// As the command prints them.
    text: String,
    /// Each one's name and SVG, with the main one first.
    charts: Vec<(String, String)>,
}

#[pymethods]
impl Results {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        if !folder.exists() {
            let cause = format!("there is no folder {}", folder.display());
            return Err(PyFileNotFoundError::new_err(cause));
        }
        Self::of(py, &worker::run(py, move |_| plylab::Results::open(folder))?)
    }

    /// One of the charts: `win-rates`, `outcomes`, `head-to-head`, or `sweep` if there is a sweep.
    fn chart<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let Some((_, svg)) = self.charts.iter().find(|(own, _)| own == name) else {
            let names: Vec<&str> = self.charts.iter().map(|(name, _)| &**name).collect();
            let names = quoted_list(&names);
            return Err(value_error(format!("there is no chart `{name}`; there are {names}")));
        };
        values::new(py, "Chart", (svg,))
    }

    /// The chart that a notebook shows.
    fn _repr_svg_(&self) -> Option<&str> {
        self.charts.first().map(|(_, svg)| &**svg)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Self { folder, standings, pairings, games, warnings, has_faults, text, charts } = self;
        // As text, since a Path of one system cannot be unpickled on another.
        let (folder, tables) = (folder.as_os_str(), (standings, pairings, games));
        let restore = py.get_type::<Self>().getattr("_restore")?;
        (restore, (folder, tables, warnings, has_faults, text, charts)).into_pyobject(py)
    }

    #[classmethod]
    fn _restore(
        _class: &Bound<'_, PyType>,
        folder: PathBuf,
        tables: (Py<PyList>, Py<PyList>, Py<PyList>),
        warnings: Vec<String>,
        has_faults: bool,
        text: String,
        charts: Vec<(String, String)>,
    ) -> Self {
        let (standings, pairings, games) = tables;
        Self { folder, standings, pairings, games, warnings, has_faults, text, charts }
    }

    fn __str__(&self) -> &str {
        &self.text
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let games = counted(self.games.bind(py).len() as u64, "game");
        format!("<Results of {games} in {}>", self.folder.display())
    }
}

impl Results {
    pub fn of(py: Python<'_>, results: &plylab::Results) -> PyResult<Self> {
        let games = py.detach(|| results.games_table()).map_err(exception)?;
        Ok(Self {
            folder: results.folder().into(),
            standings: rows(py, results.standings_table())?,
            pairings: rows(py, results.pairings_table())?,
            games: rows(py, games)?,
            warnings: results.warnings().to_vec(),
            has_faults: results.has_faults(),
            text: results.to_string(),
            charts: py.detach(|| charts(results)).map_err(exception)?,
        })
    }
}

fn charts(results: &plylab::Results) -> Result<Vec<(String, String)>, plylab::Error> {
    let mut charts = Vec::new();
    for name in results.chart_names() {
        charts.extend(results.chart(name)?.map(|svg| (name.into(), svg)));
    }
    Ok(charts)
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

//! `match` and `run`, which play games into a results folder.

use std::path::PathBuf;

use plylab::{Experiment, Progress};
use plylab_common::text::escape;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use crate::arguments::{is_text_or_path, keywords, path_text, text_of, type_error};
use crate::heuristic::Heuristic;
use crate::results::Results;
use crate::{command, worker};

/// Plays players against each other, as `plylab match` does, and returns the Results.
///
/// Each player is a text as on the command line, a path or a Heuristic.
///
/// The keywords are that command's flags: `depth=4, games=200, game="othello"`. Ctrl-C keeps the
/// games that are finished, and the same call then resumes.
#[pyfunction(pass_module, name = "match")]
#[pyo3(
    signature = (players, *strays, out = None, threads = None, progress = true, **options),
    text_signature = "(players, *, out=None, threads=None, progress=True, **options)"
)]
pub fn play_match(
    module: &Bound<'_, PyModule>,
    players: &Bound<'_, PyAny>,
    strays: &Bound<'_, PyTuple>,
    out: Option<PathBuf>,
    threads: Option<u16>,
    progress: bool,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Results> {
    if !strays.is_empty() {
        return Err(PyTypeError::new_err(
            "match takes one list of players, and then keywords; \
             write such as match([\"mine.rhai\", \"example\"], games=20)",
        ));
    }
    let players = match players.try_iter() {
        Ok(each) if !is_text_or_path(players)? => {
            each.map(|player| player_text(&player?)).collect::<PyResult<_>>()?
        }
        // One folder or pattern may stand for a whole class.
        _ => vec![player_text(players)?],
    };
    play(module, configured(Experiment::between(players), out, threads, options)?, progress)
}

/// Plays the experiment in a TOML file, as `plylab run` does, and returns the Results.
///
/// The keywords are that command's flags, and override the file.
#[pyfunction(pass_module)]
#[pyo3(signature = (file, *, out = None, threads = None, progress = true, **options))]
pub fn run(
    module: &Bound<'_, PyModule>,
    file: PathBuf,
    out: Option<PathBuf>,
    threads: Option<u16>,
    progress: bool,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Results> {
    play(module, configured(Experiment::from_file(file), out, threads, options)?, progress)
}

fn player_text(player: &Bound<'_, PyAny>) -> PyResult<String> {
    if let Ok(heuristic) = player.cast::<Heuristic>() {
        return heuristic.get().as_player(player.py());
    } else if is_text_or_path(player)? {
        return path_text(player);
    }
    let advice = match player.is_callable() {
        true => {
            "a bot has a process of its own, so save it as `move` in a file, and give \"bot.py\""
        }
        false => "write such as \"mine.rhai,depth=8\" or \"bot.py\"",
    };
    Err(type_error("a player is a text, a path or a Heuristic", player, advice))
}

fn configured(
    mut experiment: Experiment,
    out: Option<PathBuf>,
    threads: Option<u16>,
    options: Option<&Bound<'_, PyDict>>,
) -> PyResult<Experiment> {
    for (flag, value) in keywords(options)? {
        experiment = if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            let texts = value.try_iter()?.map(|item| text_of(&flag, &item?));
            experiment.repeated_option(&flag, texts.collect::<PyResult<Vec<_>>>()?)
        } else {
            experiment.option(&flag, text_of(&flag, &value)?)
        };
    }
    if let Some(folder) = out {
        experiment = experiment.out(folder);
    }
    if let Some(threads) = threads {
        experiment = experiment.threads(threads);
    }
    Ok(experiment)
}

fn play(
    module: &Bound<'_, PyModule>,
    mut experiment: Experiment,
    shows_progress: bool,
) -> PyResult<Results> {
    let py = module.py();
    if let Some(supervisor) = command::supervisor(module)? {
        experiment = experiment.python(&supervisor.program).supervised_by(supervisor);
    }
    let display = py.import("plylab._progress")?.call_method1("display", (shows_progress,))?;
    let played = worker::run_showing(
        py,
        move |stop, tell| experiment.play_until(stop, tell),
        |news| show(&display, news),
    );
    display.call_method0("close")?;
    Results::of(py, &played?)
}

/// Passes on every message, but only the latest state of the bar.
fn show(display: &Bound<'_, PyAny>, news: Vec<Progress>) -> PyResult<()> {
    let mut bar = None;
    for item in news {
        match item {
            Progress::Note(text) => _ = display.call_method1("note", (escape::terminal(&text),))?,
            Progress::Warning(text) => {
                display.call_method1("warn", (escape::terminal(&text),))?;
            }
            Progress::Games { played, total } => bar = Some((played, total, "games")),
            Progress::Tables { done, bytes } => {
                bar = Some((done, bytes, "bytes of endgame tables"))
            }
            _ => {}
        }
    }
    bar.into_iter().try_for_each(|bar| display.call_method1("advance", bar).map(drop))
}

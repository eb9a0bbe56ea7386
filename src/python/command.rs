//! The `plylab` command of the wheel. A wheel holds a module or a program but not both, so the
//! command is a script that calls [`main`].

use std::ffi::OsString;
use std::path::PathBuf;
use std::process;

use plylab_play::Supervisor;
use pyo3::prelude::*;

/// Calls [`main`] in the module whose folder is the first argument. It leaves out the rest of the
/// package, since it runs for every game of a bot.
const START_HELPER: &str =
    "import sys; sys.path.append(sys.argv.pop(1)); import _native; _native.main()";

/// Runs the command in `sys.argv`, and ends the process with its status.
#[pyfunction(pass_module)]
pub fn main(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    let words: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    let supervisor = supervisor(module)?;
    let python = supervisor.as_ref().map(|supervisor| supervisor.program.clone());
    #[cfg(unix)]
    open_closed_streams();
    let arguments = words.get(1..).unwrap_or_default();
    let status = py.detach(|| plylab::run_command(arguments, supervisor, python));
    process::exit(status.into())
}

/// How to start the command again in this Python. A program that embeds Python may not know.
pub fn supervisor(module: &Bound<'_, PyModule>) -> PyResult<Option<Supervisor>> {
    let python: Option<PathBuf> = module.py().import("sys")?.getattr("executable")?.extract()?;
    let mut folder: PathBuf = module.filename()?.extract()?;
    folder.pop();
    // These flags keep the environment, the working folder and other packages out of it.
    let words = ["-I", "-S", "-c", START_HELPER].map(OsString::from);
    let arguments = words.into_iter().chain([folder.into()]).collect();
    Ok(python.filter(|path| path.is_absolute()).map(|program| Supervisor { program, arguments }))
}

/// As a Rust program does when it starts. Otherwise, after `2>&-`, a results file would take the
/// place of standard error, and notes would be written into it.
#[cfg(unix)]
fn open_closed_streams() {
    use std::os::fd::AsRawFd;

    while let Ok(null) = std::fs::File::options().read(true).write(true).open("/dev/null")
        && null.as_raw_fd() <= std::io::stderr().as_raw_fd()
    {
        std::mem::forget(null);
    }
}

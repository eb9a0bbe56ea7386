//! Finds a Python that has plylab's module, and prepares bots to run in it.

use std::env;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::shell;
use plylab_engine::search::Interrupt;
use which::which;

use super::files::{Links, OwnFiles, has_ending, write_copy};
use super::prepared::links_for;
use super::python_source::{self, add_what_it_uses};
use crate::confine::{Memory, Needs, Policy};
use crate::lines::Clock;
use crate::remote::{Connection, Launch, as_exec_player};
use crate::{Host, Supervisor};

/// The environment variable that names the Python.
const VARIABLE: &str = "PLYLAB_PYTHON";
const USUAL_NAMES: [&str; 2] = ["python3", "python"];

pub struct Python {
    /// With the variables by which it finds its packages.
    interpreter: Launch,
    runner: PathBuf,
    /// What it reads of its own.
    runtime: Vec<PathBuf>,
}

/// A bot's files, as they were read.
pub struct PythonBot<'a> {
    given: &'a Path,
    files: OwnFiles,
    /// The name of the file that has `move`.
    main: String,
}

/// What `probe.py` says of one Python.
#[derive(Default)]
struct Probe {
    program: PathBuf,
    /// Why the module cannot be imported; empty if it is simply not there.
    missing: Option<String>,
    variables: Vec<(String, String)>,
    reads: Vec<PathBuf>,
}

impl Python {
    /// Writes its own files in `folder`.
    pub fn find(host: &Host, folder: &Path) -> Result<Self> {
        let (probe, runner) = (folder.join("probe.py"), folder.join("runner.py"));
        write_copy(&probe, include_bytes!("probe.py"))?;
        write_copy(&runner, include_bytes!("runner.py"))?;
        let (supervisor, mut lacking, mut broken) = (host.supervisor()?, None, None);
        for program in candidates(host)? {
            match Probe::run(supervisor, &program, &probe) {
                Ok(found) if found.missing.is_none() => {
                    let mut interpreter = Launch::new(supervisor, &found.program);
                    found
                        .variables
                        .iter()
                        .for_each(|(name, value)| _ = interpreter.env(name, value));
                    return Ok(Self { interpreter, runner, runtime: found.reads });
                }
                Ok(found) => _ = lacking.get_or_insert(found.install_hint()),
                Err(error) => _ = broken.get_or_insert(format!("{error:#}")),
            }
        }
        bail!(lacking.or(broken).unwrap_or_else(|| format!(
            "a Python bot needs Python 3.9 or later, and there is none on the PATH; \
             install one, or name it in {VARIABLE}"
        )))
    }

    /// Reads a bot's files. Without a `project`, they are those that its code names.
    pub fn read<'a>(
        given: &'a Path,
        project: Option<&Path>,
        policy: &Policy,
    ) -> Result<PythonBot<'a>> {
        if let Some(player) = as_exec_player(given).filter(|_| !given.exists()) {
            bail!("`{}` is a command, not a file; to play it, give {player}", given.display());
        }
        let links = links_for(given, policy);
        // Python looks for modules beside the file that a link leads to.
        let is_followed = links == Links::Followed && given.is_symlink();
        let file = if is_followed { &fs_err::canonicalize(given)? } else { given };
        let mut files = OwnFiles::new(project.or(file.parent()).unwrap_or(file), links);
        let main = files.add_main_file(file)?;
        if python_source::plainly_lacks_move(&files.text(&main))
            && let Some(player) = as_exec_player(given)
        {
            bail!(
                "{} has no function `move(board, seconds)`; if it is a program that speaks the \
                 protocol itself, give {player}",
                files.label(&main)
            );
        }
        match project {
            Some(_) => files.add_folder("")?,
            None => add_what_it_uses(&mut files, &|path| !policy.is_kept_from(given, path))?,
        }
        files.depends_on(main.clone());
        Ok(PythonBot { given, files, main })
    }

    /// Copies the bot to `copy`. A stranger's bot lives there. The user's own believes that it is in
    /// its real folder, so that it can read and write any file beside it.
    pub fn prepare(
        &self,
        PythonBot { given, files, main }: PythonBot<'_>,
        memory: Option<Memory>,
        copy: &Path,
        policy: &Policy,
    ) -> Result<(OwnFiles, Launch)> {
        for (name, bytes) in files.files() {
            // Python refuses UTF-16, which Windows' editors can write.
            let text = files.exact_text(name).filter(|_| has_ending(name, "py"));
            write_copy(&copy.join(name), text.as_ref().map_or(bytes, String::as_bytes))?;
        }
        let home = if policy.is_stranger(given) { copy.into() } else { absolute(files.folder())? };
        let own = vec![copy.into(), self.runner.clone()];
        let needs = Needs { own, runtime: self.runtime.clone(), writable: None };
        let mut launch = self.interpreter.clone();
        launch.args([&self.runner, copy, &home]).arg(&main).args(policy.advice(given));
        launch.current_dir(home.join(&main).parent().unwrap_or(&home));
        launch.rights(policy.rights(given, memory, needs)?);
        Ok((files, launch))
    }
}

/// The one that the user names, or else the one that plylab is installed in, or else the `PATH`'s.
fn candidates(host: &Host) -> Result<Vec<PathBuf>> {
    if let Some(named) = env::var_os(VARIABLE).filter(|named| !named.is_empty()) {
        let why = || format!("{VARIABLE} is `{}`, which is not a program", named.display());
        return Ok(vec![absolute(which(&named).ok().with_context(why)?)?]);
    }
    let on_path = || USUAL_NAMES.into_iter().flat_map(which).collect();
    Ok(host.python.clone().map_or_else(on_path, |own| vec![own]))
}

/// The files beside a bot that it imports or names, as far as they can be read.
pub fn python_files(file: &Path) -> Vec<PathBuf> {
    let read = Python::read(file, None, &Policy::default());
    read.map(|bot| bot.files.paths().collect()).unwrap_or_default()
}

impl Probe {
    fn run(supervisor: &Supervisor, program: &Path, script: &Path) -> Result<Self> {
        let mut python = Connection::to_process(Launch::new(supervisor, program).arg(script))?;
        let (clock, mut found) = (Clock::start(Some(limits::RUNTIME_START)), Self::default());
        while let Ok(line) = python.lines.next(&clock, &Interrupt::default()) {
            match line.text.split_once(' ').unwrap_or((&line.text, "")) {
                ("program", path) => found.program = path.into(),
                ("missing", why) => found.missing = Some(why.into()),
                ("reads", path) => found.reads.push(path.into()),
                ("variable", text) => found
                    .variables
                    .extend(text.split_once('=').map(|(name, value)| (name.into(), value.into()))),
                _ => {}
            }
        }
        ensure!(
            found.missing.is_some() || !found.reads.is_empty(),
            "{} is not a working Python 3.9 or later ({}); name one in {VARIABLE}",
            program.display(),
            python.why_it_stopped("it")
        );
        Ok(found)
    }

    fn install_hint(&self) -> String {
        let pip = shell::join([&*self.program.to_string_lossy(), "-m", "pip", "install"]);
        let why = self.missing.as_ref().filter(|why| !why.is_empty());
        format!(
            "a Python bot needs the module `plylab`, which {} {}.\n\
             Install it from the wheel for your system, or from a clone of plylab:\n  \
             {pip} plylab-{}-*.whl\n  \
             {pip} PATH_TO_THE_CLONE\n\
             Or set {VARIABLE} to a Python that has it.",
            self.program.display(),
            why.map_or_else(|| "lacks".into(), |why| format!("cannot import ({why})")),
            env!("CARGO_PKG_VERSION"),
        )
    }
}

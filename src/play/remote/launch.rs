//! All that is needed to start a program, any number of times.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::platform;
use super::scratch::ScratchFolder;
use super::trouble::HelperFailed;
use crate::Supervisor;
use crate::confine::{Rights, Sandbox, contents, library_folders, system};

#[derive(Clone, Debug)]
pub struct Launch {
    supervisor: Supervisor,
    program: PathBuf,
    arguments: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    folder: Option<PathBuf>,
    pub(super) rights: Rights,
}

impl Launch {
    /// It has the user's rights, unless it is given others.
    pub fn new(supervisor: &Supervisor, program: &Path) -> Self {
        Self {
            supervisor: supervisor.clone(),
            program: program.into(),
            arguments: Vec::new(),
            variables: Vec::new(),
            folder: None,
            rights: Rights::User,
        }
    }

    pub fn arg(&mut self, argument: impl AsRef<OsStr>) -> &mut Self {
        self.args([argument])
    }

    pub fn args(&mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.arguments.extend(arguments.into_iter().map(|word| word.as_ref().to_owned()));
        self
    }

    pub fn env(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> &mut Self {
        self.variables.push((name.as_ref().into(), value.as_ref().into()));
        self
    }

    /// A confined program works in its scratch folder instead, which has links to what is in this.
    pub fn current_dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.folder = Some(folder.as_ref().into());
        self
    }

    pub fn rights(&mut self, rights: Rights) -> &mut Self {
        self.rights = rights;
        self
    }

    /// The command for one start, with any scratch folder that must outlast its process.
    pub(super) fn prepare(&self) -> Result<(Command, Option<ScratchFolder>)> {
        let (mut command, scratch) = match &self.rights {
            Rights::Confined(sandbox) => self.confined(sandbox).map_err(|error| {
                HelperFailed(format!("cannot prepare a scratch folder: {error:#}"))
            })?,
            _ => (self.unconfined(), None),
        };
        if self.rights.memory().is_some() {
            // NumPy would set aside a buffer for each core, and they count as its memory.
            command.env("OPENBLAS_NUM_THREADS", "1");
        }
        command.args(&self.arguments).envs(self.variables.iter().cloned());
        Ok((command, scratch))
    }

    fn unconfined(&self) -> Command {
        let mut command = platform::command(&self.supervisor, &self.program, &self.rights);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    fn confined(&self, sandbox: &Sandbox) -> Result<(Command, Option<ScratchFolder>)> {
        let (scratch, held) = match &sandbox.scratch {
            Some(given) => (given.clone(), None),
            None => self.new_scratch().map(|new| (new.path().into(), Some(new)))?,
        };
        let mut sandbox = Sandbox { scratch: Some(scratch.clone()), ..sandbox.clone() };
        sandbox.readable.extend(self.program.canonicalize());
        let mut command =
            platform::command(&self.supervisor, &self.program, &Rights::Confined(sandbox));
        command.env_clear().env("HOME", &scratch).env("TMPDIR", &scratch);
        command.env("PATH", "/usr/bin:/bin").env("LANG", "C.UTF-8");
        let libraries = library_folders();
        if !libraries.is_empty() {
            command.env("LD_LIBRARY_PATH", env::join_paths(libraries)?);
        }
        Ok((command, held))
    }

    /// With its links, a program that opens its own files by their bare names still finds them.
    fn new_scratch(&self) -> Result<ScratchFolder> {
        let scratch = ScratchFolder::new(&self.supervisor)?;
        for item in self.folder.iter().flat_map(|folder| contents(folder)) {
            system::link(&item, scratch.path().join(item.file_name().unwrap_or_default()))?;
        }
        Ok(scratch)
    }
}

//! What the program that embeds plylab must supply.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Result, bail};
use plylab_engine::endgames::EndgameCache;
use plylab_script::Library;

use crate::remote::HelperFailed;

#[derive(Clone)]
pub struct Host {
    /// The heuristics that can be played by name.
    pub library: Library,
    /// Where endgame tables are found, and kept once they are built.
    pub endgames: Arc<EndgameCache>,
    /// The `plylab` program. Bots and Java run under a copy of it, which ends them and removes
    /// their temporary files even if this process is killed.
    pub supervisor: Option<Supervisor>,
    /// The Python that plylab is installed in, if it came as a wheel.
    pub python: Option<PathBuf>,
}

/// How to start the `plylab` program.
#[derive(Clone, Debug)]
pub struct Supervisor {
    pub program: PathBuf,
    /// What comes before plylab's own arguments. In a wheel the program is Python, and these tell
    /// it to call the module.
    pub arguments: Vec<OsString>,
}

impl Supervisor {
    /// A program that is plylab itself.
    pub fn native(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), arguments: Vec::new() }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }
}

impl Host {
    /// The checkout's heuristics, endgame tables that stay in memory, and no supervisor.
    #[cfg(any(test, feature = "testing"))]
    pub fn for_tests() -> Self {
        let endgames = plylab_engine::testing::endgame_cache();
        Self { library: Library::for_tests(), endgames, supervisor: None, python: None }
    }

    pub(super) fn supervisor(&self) -> Result<&Supervisor> {
        let cause = match &self.supervisor {
            Some(supervisor) if supervisor.program.is_file() => return Ok(supervisor),
            Some(missing) => format!("the supervisor, {}, is missing", missing.program.display()),
            None => "there is no supervisor".to_owned(),
        };
        bail!(HelperFailed(format!(
            "no program can be started, since {cause}; \
             give the path of the `plylab` command to `Experiment::supervisor`"
        )))
    }
}

//! What the program that embeds plylab must supply.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use plylab_engine::endgames::Cache;
use plylab_script::Library;

use crate::remote::HelperFailed;

#[derive(Clone)]
pub struct Host {
    /// The heuristics that can be played by name.
    pub library: Library,
    /// Where endgame tables are found, and kept once they are built.
    pub endgames: Arc<Cache>,
    /// The `plylab` program. Bots and Java run under a copy of it, which ends them and removes
    /// their temporary files even if this process is killed.
    pub supervisor: Option<PathBuf>,
}

impl Host {
    /// The checkout's heuristics, endgame tables that stay in memory, and no supervisor.
    #[cfg(any(test, feature = "testing"))]
    pub fn for_tests() -> Self {
        let endgames = plylab_engine::testing::endgame_cache();
        Self { library: Library::for_tests(), endgames, supervisor: None }
    }

    pub(super) fn supervisor(&self) -> Result<&Path> {
        let cause = match &self.supervisor {
            Some(program) if program.is_file() => return Ok(program),
            Some(program) => format!("the supervisor, {}, is missing", program.display()),
            None => "there is no supervisor".to_owned(),
        };
        bail!(HelperFailed(format!(
            "no program can be started, since {cause}; \
             give the path of the `plylab` command to `Experiment::supervisor`"
        )))
    }
}

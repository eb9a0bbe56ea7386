//! What the program that embeds plylab must supply.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_script::Library;

use super::remote::HelperFailed;

#[derive(Clone, Debug)]
pub struct Host {
    /// The heuristics that can be played by name.
    pub library: Library,
    /// The `plylab` program. Bots and Java run under a copy of it, which ends them and removes
    /// their temporary files even if this process is killed.
    pub supervisor: Option<PathBuf>,
}

impl Host {
    /// The checkout's heuristics, and no supervisor.
    #[cfg(any(test, feature = "testing"))]
    pub fn for_tests() -> Self {
        Self { library: Library::for_tests(), supervisor: None }
    }

    pub(super) fn supervisor(&self) -> Result<&Path> {
        let advice = "no program can be started without a supervisor; \
                      set `Host::supervisor` to the path of the `plylab` command";
        Ok(self.supervisor.as_deref().ok_or_else(|| HelperFailed(advice.into()))?)
    }
}

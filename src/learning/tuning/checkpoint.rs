//! Where a long job keeps its progress, from which the same command goes on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plylab_common::text::Digest;
use plylab_experiment::{Listener, TUNING_FOLDER};
use serde::Serialize;

/// Starts the name of each checkpoint, since another version may play other games.
const PREFIX: &str = concat!(env!("CARGO_PKG_VERSION"), "-");

pub struct Checkpoint {
    pub file: PathBuf,
}

impl Checkpoint {
    /// `key` is all that decides the job's games. Jobs whose keys differ keep separate files.
    pub fn new(out: &Path, key: &impl Serialize, ending: &str) -> Result<Self> {
        let digest = Digest::of(&serde_json::to_string(key)?).number();
        Ok(Self { file: out.join(TUNING_FOLDER).join(format!("{PREFIX}{digest:016x}.{ending}")) })
    }

    /// What `read` makes of the file, if there is one. `work` is what would start again.
    pub fn load<T>(
        &self,
        work: &str,
        listener: &dyn Listener,
        read: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.file.exists() {
            let loaded =
                fs_err::read(&self.file).map_err(Into::into).and_then(|bytes| read(&bytes));
            let damaged =
                || format!("cannot resume from {}; remove it to start again", self.file.display());
            return loaded.map(Some).with_context(damaged);
        }
        if let Some(file) = self.of_another_version() {
            let why = "is from another version of plylab and is left alone";
            listener.note(&format!("{} {why}, so {work} starts again.", file.display()));
        }
        Ok(None)
    }

    fn of_another_version(&self) -> Option<PathBuf> {
        let files = std::fs::read_dir(self.file.parent()?).ok()?.flatten();
        let others = files.filter(|file| !file.file_name().to_string_lossy().starts_with(PREFIX));
        others
            .map(|file| file.path())
            .filter(|path| path.extension() == self.file.extension())
            .min()
    }
}

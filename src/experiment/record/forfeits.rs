//! `forfeits/GAME.txt`: what a bot printed before it lost a game through a fault. It is too long
//! for a cell of `games.csv`, and travels with that row wherever the row is copied.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text;

use super::{FORFEITS_FOLDER, GameRecord};

impl GameRecord {
    /// Stores its log in a results folder. This comes before its row, so that no row lacks one.
    pub fn save_log(&self, folder: &Path) -> Result<()> {
        if self.log == self.stored_log(folder) {
            return Ok(());
        }
        match self.log_file(folder) {
            // It is left from an earlier try at this game, whose row was never written.
            file if self.log.is_empty() => Ok(fs_err::remove_file(file)?),
            file => text::save(&file, self.log.as_bytes()),
        }
    }

    /// Empty if there is none. A folder may come from anyone, so no link is followed.
    pub(super) fn stored_log(&self, folder: &Path) -> String {
        if !self.outcome.reason.is_forfeit() {
            return String::new();
        }
        let file = self.log_file(folder);
        let is_own = file.is_file() && !file.ancestors().take(2).any(Path::is_symlink);
        let read = is_own.then(|| text::read_lossy(&file, limits::FORFEIT_LOG_BYTES).ok());
        read.flatten().unwrap_or_default().text
    }

    fn log_file(&self, folder: &Path) -> PathBuf {
        folder.join(FORFEITS_FOLDER).join(format!("{}.txt", self.fixture.game))
    }
}

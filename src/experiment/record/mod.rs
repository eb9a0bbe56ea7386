//! The record of a run: `run.json`, `scripts/`, `games.csv` and `forfeits/`.
//!
//! Everything else in a results folder is derived from these. Their format is a promise:
//! a field or a trailing column may be added, with a default, but none may change its meaning.

mod cells;
mod compare;
mod contents;
mod cost;
mod files;
mod forfeits;
mod game;
mod grading;
mod job;
mod manifest;
mod reader;
mod same_program;
mod schedule;
mod shard;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text;
use plylab_common::text::Digest;
use plylab_engine::rules::Playout;
use plylab_play::bots::OwnFiles;
use plylab_play::{Keys, OnError, PlayerSpec, Who};
use plylab_script::{is_java, is_weights};

pub use contents::Contents;
pub use cost::{
    CostBudget, CostPosition, CostRecord, CostSeries, Measurement, SearchMethod, Shortfall,
};
pub use files::{
    ANALYSIS_FILE, ANALYSIS_FOLDER, CHARTS_FOLDER, COST_FILE, FEEDBACK_FOLDER, FORFEITS_FOLDER,
    GAMES_FILE, GRADES_FILE, MANIFEST_FILE, NAMES_FILE, PAGE_FILE, PAIRINGS_FILE, PDN_FILE,
    POSITIONS_FILE, SCRIPTS_FOLDER, STANDINGS_FILE, TABLES_FOLDER, TUNING_FOLDER, UPLOAD_FILE,
    WON_ENDINGS_FILE,
};
pub use game::{GameRecord, RecordedCost, RowWriter};
pub use grading::{
    BrokenCause, EntryStatus, GradebookCopy, Grading, KnownBy, StudentRecord, Target,
};
pub use job::{
    AdviceRecord, AdvisedIdea, JobRecord, TrainedRound, TrainedTable, TrainingRecord, TrippedTest,
    TunedNumber, TuningRecord, WrittenScript,
};
pub use manifest::{
    BotCopy, FORMAT, LeftOut, Manifest, OpeningList, PlayerRecord, ScriptCopy, SprtBounds,
    SweepAxis, Variant,
};
pub use reader::GameReader;
pub use same_program::{Likeness, SameProgram};
pub use schedule::{Fixture, PairingSystem, Schedule};
pub use shard::Shard;

/// A results folder, open for reading.
#[derive(Clone, Debug)]
pub struct Record {
    pub folder: PathBuf,
    pub manifest: Manifest,
}

impl Record {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST_FILE);
        ensure!(folder.exists(), "there is no folder {}", folder.display());
        ensure!(
            path.is_file() || !folder.join(TUNING_FOLDER).is_dir(),
            "{} has no results yet, because its `tune`, `train` or `advise` has not reached the \
             closing match; the same command resumes it",
            folder.display()
        );
        ensure!(
            path.is_file(),
            "{} is not a results folder: it has no {MANIFEST_FILE}",
            folder.display()
        );
        let json = text::read(&path, limits::MANIFEST_BYTES)?;
        let manifest =
            Manifest::from_json(&json).with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self { folder: folder.to_owned(), manifest })
    }

    /// The same, but it refuses a folder that does not hold games.
    pub fn open_games(folder: &Path) -> Result<Self> {
        let record = Self::open(folder)?;
        record.check_has_games().map(|()| record)
    }

    /// Streams the stored games, each at most once.
    ///
    /// A finished run's come in order. An unfinished run's may not, and may lack half of a pair.
    pub fn games(&self) -> Result<GameReader<'_>> {
        self.check_has_games()?;
        GameReader::open(&self.folder.join(GAMES_FILE), &self.manifest)
    }

    fn check_has_games(&self) -> Result<()> {
        match self.manifest.contents() {
            Contents::Games => Ok(()),
            Contents::Measurements(_) => {
                bail!("{} holds what `cost` measured, and no games", self.folder.display())
            }
        }
    }

    /// The stored games, led by the error if the file cannot be opened.
    pub fn games_or_fault(&self) -> impl Iterator<Item = Result<GameRecord>> {
        let (games, fault) =
            self.games().map_or_else(|e| (None, Some(Err(e))), |g| (Some(g), None));
        fault.into_iter().chain(games.into_iter().flatten())
    }

    /// Plays a stored game through, which checks its moves.
    pub fn replay(&self, game: &GameRecord) -> Result<Playout> {
        let rules = self.manifest.variants[game.fixture.variant].rules;
        let path = || self.folder.join(GAMES_FILE);
        game.playout(rules).with_context(|| format!("cannot read {}", path().display()))
    }

    /// A script's copy in this folder, with the keys that it played with.
    pub fn player(&self, player: &PlayerRecord) -> Result<PlayerSpec> {
        let copy =
            player.script.as_ref().with_context(|| format!("{} is not a script", player.name))?;
        copy.files().try_for_each(|(file, sha256)| self.copy(&file, sha256).map(drop))?;
        let mut keys = Keys { parameters: player.parameters.clone(), ..player.keys.clone() };
        // A record states `on_error` wherever a failure did not forfeit.
        if is_java(copy.file.as_ref()) {
            keys.on_error.get_or_insert(OnError::Forfeit);
        }
        Ok(PlayerSpec { who: Who::File(self.folder.join(SCRIPTS_FOLDER).join(&copy.file)), keys })
    }

    /// The stored files of a Python or a Java bot.
    pub fn bot_files(&self, bot: &BotCopy) -> Result<OwnFiles> {
        OwnFiles::stored_in(&self.folder.join(SCRIPTS_FOLDER).join(&bot.folder))
    }

    /// One of [`ScriptCopy::files`], unless it has been changed since it played.
    pub fn copy(&self, file: &str, sha256: &str) -> Result<Vec<u8>> {
        let (path, name) = (self.folder.join(SCRIPTS_FOLDER).join(file), self.folder.display());
        let is_whole = |bytes: &[u8]| Digest::of(bytes).hex() == sha256;
        let mut bytes = text::read_bytes(&path, limits::WEIGHTS_BYTES)?;
        if !is_weights(&path) && !is_whole(&bytes) {
            // Git or an editor may have changed only its line ends.
            bytes = text::decode(&path, &bytes)?.text.into();
        }
        ensure!(is_whole(&bytes), "the copy of {file} in {name} is not the script that played");
        Ok(bytes)
    }
}

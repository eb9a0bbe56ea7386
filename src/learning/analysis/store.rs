//! An analysis on disk, in `analysis/`.
//!
//! Each judge has a file with a line of JSON for every side of a game that it has reviewed, so no
//! work is done twice. `latest.json` says which of those the report is about.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use fs_err::{File, OpenOptions};
use plylab_common::limits;
use plylab_common::text;
use plylab_engine::board::Side;
use plylab_experiment::record::ANALYSIS_FOLDER;
use serde::{Deserialize, Serialize};

use super::record::{GameReview, SideResult, StoredGame};

const LATEST_FILE: &str = "latest.json";

/// Which games the latest analysis is about, and who judged them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AnalysisIndex {
    /// The judge, as on a command line.
    pub judge: String,
    /// A digest of all that decides the judge's opinions. It names the file of reviews.
    pub key: u64,
    /// The PDN file that the games are from, if they are not this folder's.
    pub pdn: Option<PathBuf>,
    /// How many games there were to choose from.
    pub offered: u64,
    /// How those games ended for each player that is judged. A stored analysis may lack it.
    #[serde(default)]
    pub results: BTreeMap<String, BTreeMap<SideResult, u64>>,
    pub chosen: Vec<(u64, Side)>,
}

#[derive(Debug)]
pub struct Analysis {
    pub contents: AnalysisIndex,
    /// By game, and then side. Those not yet made are missing.
    pub reviews: Vec<GameReview>,
}

impl Analysis {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(ANALYSIS_FOLDER).join(LATEST_FILE).exists()
    }

    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(ANALYSIS_FOLDER).join(LATEST_FILE);
        let open = || {
            let contents: AnalysisIndex =
                serde_json::from_str(&text::read(&path, limits::MANIFEST_BYTES)?)?;
            let mut stored = read(&reviews_file(folder, contents.key))?;
            let mut reviews: Vec<_> =
                contents.chosen.iter().filter_map(|key| stored.remove(key)).collect();
            reviews.sort_by_key(|review| (review.game.number, review.side));
            reviews.iter().try_for_each(check)?;
            anyhow::Ok(Self { contents, reviews })
        };
        let damaged = || {
            format!(
                "the analysis in {} is damaged; remove its `{ANALYSIS_FOLDER}` folder",
                folder.display()
            )
        };
        Self::is_in(folder).then(open).transpose().with_context(damaged)
    }

    /// The reviews of each game.
    pub fn by_game(&self) -> impl Iterator<Item = &[GameReview]> {
        self.reviews.chunk_by(|a, b| a.game.number == b.game.number)
    }

    /// None if the game has since been played again, and gone another way.
    pub fn of_game(&self, number: u64, moves: &str) -> &[GameReview] {
        let rest = &self.reviews[self.reviews.partition_point(|each| each.game.number < number)..];
        &rest[..rest.partition_point(|each| each.game.number == number && each.game.moves == moves)]
    }
}

/// Checks what the report relies on, so that an edited file cannot make it panic.
fn check(review: &GameReview) -> Result<()> {
    let plies = 1..=review.game.moves.split_ascii_whitespace().count() as u32;
    let is_whole = review.moves.iter().all(|judged| plies.contains(&judged.ply))
        && review.turning_points.iter().all(|point| review.at(point.ply).is_some());
    ensure!(is_whole, "game {} has a move that was not played", review.game.number);
    Ok(())
}

/// A judge's reviews, open for adding to.
pub struct ReviewStore {
    file: Mutex<File>,
    stored: BTreeMap<(u64, Side), GameReview>,
}

impl ReviewStore {
    pub fn open(folder: &Path, contents: &AnalysisIndex) -> Result<Self> {
        text::save(
            &folder.join(ANALYSIS_FOLDER).join(LATEST_FILE),
            &serde_json::to_vec(contents)?,
        )?;
        let path = reviews_file(folder, contents.key);
        let file = Mutex::new(OpenOptions::new().create(true).append(true).open(&path)?);
        Ok(Self { file, stored: read(&path)? })
    }

    pub fn has(&self, game: &StoredGame, side: Side) -> bool {
        self.stored.get(&(game.number, side)).is_some_and(|review| review.game == *game)
    }

    pub fn add(&self, review: &GameReview) -> Result<()> {
        // It starts a new line, in case a crash cut the last one short.
        let line = format!("\n{}", serde_json::to_string(review)?);
        Ok(self.file.lock().unwrap_or_else(PoisonError::into_inner).write_all(line.as_bytes())?)
    }
}

fn reviews_file(folder: &Path, key: u64) -> PathBuf {
    folder.join(ANALYSIS_FOLDER).join(format!("{key:016x}.jsonl"))
}

/// A line that was cut short is passed over, and its game is reviewed again.
fn read(path: &Path) -> Result<BTreeMap<(u64, Side), GameReview>> {
    let mut reviews = BTreeMap::new();
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        if let Ok(review) = serde_json::from_slice::<GameReview>(&line?) {
            reviews.insert((review.game.number, review.side), review);
        }
    }
    Ok(reviews)
}

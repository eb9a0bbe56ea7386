//! A tuning run's progress on disk, from which the same command goes on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::gradients::Sample;
use super::tunables::Tunables;
use crate::experiment::TUNING_FOLDER;
use crate::play::Keys;
use crate::rules::Rules;
use crate::text::{Digest, save};

/// Starts the name of each checkpoint, since another version may play other games.
const PREFIX: &str = concat!(env!("CARGO_PKG_VERSION"), "-");

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// Games played so far.
    pub games: u64,
    /// Rounds finished, and batches played in the present one.
    pub round: u64,
    pub batch: u64,
    pub values: Vec<f64>,
    /// How far each tunable is perturbed in this round.
    pub steps: Vec<f64>,
    /// The games played and the values, after each batch and each round.
    pub path: Vec<(u64, Vec<f64>)>,
    /// This round's samples so far, as FEN, ply and score.
    pub(super) samples: Vec<(String, u32, f32)>,
}

impl Progress {
    /// Whether it has a value for each tunable, as a file that was edited may not.
    pub(super) fn fits(&self, tunables: &Tunables) -> bool {
        let mut lists = self.path.iter().map(|point| &point.1).chain([&self.values, &self.steps]);
        lists.all(|list| list.len() == tunables.all().len())
    }

    pub(super) fn record(&mut self, games: u64) {
        self.games += games;
        self.path.push((self.games, self.values.clone()));
    }
}

pub struct Checkpoint {
    file: PathBuf,
    rules: Rules,
}

/// All that decides a tuning run's games, besides the program's version.
#[derive(Serialize)]
pub struct Key<'a> {
    pub rules: Rules,
    pub script: &'a str,
    /// The digests of the files that it imports.
    pub imports: BTreeMap<String, String>,
    pub player: &'a Keys,
    /// Each tuned number's name and bounds.
    pub tunables: Vec<(&'a str, [f64; 2])>,
    pub games: u64,
    pub seed: u64,
    /// The digest of the openings, and how many at their start tuning may not see.
    pub openings: (&'a str, usize),
}

impl Checkpoint {
    /// Runs whose keys differ keep separate files in one results folder.
    pub fn new(out: &Path, key: &Key<'_>) -> Result<Self> {
        let name =
            format!("{PREFIX}{:016x}.json", Digest::of(&serde_json::to_string(key)?).number());
        Ok(Self { file: out.join(TUNING_FOLDER).join(name), rules: key.rules })
    }

    /// A checkpoint beside this one that another version wrote.
    pub(super) fn of_another_version(&self) -> Option<PathBuf> {
        let files = std::fs::read_dir(self.file.parent()?).ok()?.flatten();
        let is_foreign = |name: &str| name.ends_with(".json") && !name.starts_with(PREFIX);
        files
            .filter(|file| is_foreign(&file.file_name().to_string_lossy()))
            .map(|file| file.path())
            .min()
    }

    pub(super) fn load(&self) -> Result<Option<(Progress, Vec<Sample>)>> {
        let read = || {
            let mut progress: Progress = serde_json::from_slice(&fs_err::read(&self.file)?)?;
            let sample = |(fen, ply, score): (String, u32, f32)| {
                Ok(Sample { position: self.rules.read_fen(&fen)?.position, ply, score })
            };
            let samples = progress.samples.drain(..).map(sample).collect::<Result<_>>()?;
            anyhow::Ok((progress, samples))
        };
        self.file.exists().then(read).transpose().with_context(|| self.damaged())
    }

    pub(super) fn damaged(&self) -> String {
        format!("cannot resume from {}; remove it to start again", self.file.display())
    }

    pub(super) fn save(&self, progress: &mut Progress, samples: &[Sample]) -> Result<()> {
        progress.samples =
            samples.iter().map(|s| (self.rules.fen(&s.position), s.ply, s.score)).collect();
        let json = serde_json::to_vec(progress);
        progress.samples.clear();
        save(&self.file, &json?)
    }
}

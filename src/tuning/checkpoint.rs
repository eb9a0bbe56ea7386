//! A tuning run's progress on disk, from which the same command goes on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::gradients::Sample;
use super::tunables::Tunables;
use crate::experiment::{Digest, Folder, TUNING_FOLDER};
use crate::rules::Rules;
use crate::text::save;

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
    _folder: Folder,
}

impl Checkpoint {
    /// Runs that differ in `identity` keep separate files in one results folder.
    pub fn claim(out: &Path, identity: &str, rules: Rules) -> Result<Self> {
        let folder = Folder::claim(out)?;
        let name = format!("{:016x}.json", Digest::of(identity).number());
        Ok(Self { file: out.join(TUNING_FOLDER).join(name), rules, _folder: folder })
    }

    pub(super) fn load(&self) -> Result<Option<(Progress, Vec<Sample>)>> {
        let read = || {
            let mut progress: Progress = serde_json::from_slice(&std::fs::read(&self.file)?)?;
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

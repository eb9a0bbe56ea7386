//! How far a tuning run has come, as its checkpoint holds it.

use anyhow::{Result, ensure};
use plylab_engine::rules::Rules;
use plylab_play::Keys;
use serde::{Deserialize, Serialize};

use super::samples::Sample;
use super::tunables::Tunables;

/// All that decides a tuning run's games, besides the program's version.
#[derive(Serialize)]
pub struct Key<'a> {
    pub rules: Rules,
    /// The digest of all the script's files.
    pub script: Option<String>,
    pub player: &'a Keys,
    /// Each tuned number's name and bounds.
    pub tunables: Vec<(&'a str, [f64; 2])>,
    pub games: u64,
    pub seed: u64,
    /// The digest of the openings, and how many at their start tuning may not see.
    pub openings: (&'a str, usize),
}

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
    pub(super) fn record(&mut self, games: u64) {
        self.games += games;
        self.path.push((self.games, self.values.clone()));
    }

    pub(super) fn read(
        json: &[u8],
        rules: &Rules,
        tunables: &Tunables,
    ) -> Result<(Self, Vec<Sample>)> {
        let mut progress: Self = serde_json::from_slice(json)?;
        let lists = progress.path.iter().map(|point| &point.1);
        let fits = lists
            .chain([&progress.values, &progress.steps])
            .all(|list| list.len() == tunables.all().len());
        ensure!(fits, "it is for other numbers");
        let sample = |(fen, ply, score): (String, u32, f32)| {
            Ok(Sample { position: rules.read_fen(&fen)?.position, ply, score })
        };
        let samples = progress.samples.drain(..).map(sample).collect::<Result<_>>()?;
        Ok((progress, samples))
    }

    pub(super) fn json(&mut self, rules: &Rules, samples: &[Sample]) -> Result<Vec<u8>> {
        self.samples = samples.iter().map(|s| (rules.fen(&s.position), s.ply, s.score)).collect();
        let json = serde_json::to_vec(self);
        self.samples.clear();
        Ok(json?)
    }
}

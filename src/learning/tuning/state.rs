//! How far a tuning run has come.

use anyhow::{Result, ensure};
use plylab_engine::rules::Rules;
use plylab_experiment::record::{TunedNumber, TuningRecord};
use serde::{Deserialize, Serialize};

use super::tunables::Tunables;
use crate::pipeline::{CheckpointReader, Snapshot};
use crate::samples::Sample;

/// A longer path is thinned for the record, since a chart has no more pixels to show it in.
const PATH_POINTS: usize = 240;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct TuningState {
    /// The games of the budget that have been played.
    pub games: u64,
    /// Rounds finished, and batches played in the present one.
    pub round: u64,
    pub batch: u64,
    pub values: Vec<f64>,
    /// How far each tunable is perturbed in this round.
    pub steps: Vec<f64>,
    /// The games played and the values, after each batch and each round.
    pub path: Vec<(u64, Vec<f64>)>,
    /// The version that has scored most against the original.
    pub best: Option<Snapshot<f64>>,
    /// The positions from this round's games.
    #[serde(skip)]
    pub samples: Vec<Sample>,
}

impl TuningState {
    /// Counts so many more games, and adds the present values to the path.
    pub fn advance(&mut self, games: u64) {
        self.games += games;
        self.path.push((self.games, self.values.clone()));
    }

    pub fn read(stored: &CheckpointReader<'_>, rules: &Rules, tunables: &Tunables) -> Result<Self> {
        let (state, samples): (Self, _) = stored.header_with_samples(rules)?;
        let fits = (state.path.iter().map(|(_, values)| values))
            .chain(state.best.iter().map(|best| &best.numbers))
            .chain([&state.values, &state.steps])
            .all(|list| list.len() == tunables.all().len());
        ensure!(fits, "it is for other numbers");
        Ok(Self { samples, ..state })
    }

    /// The record of a run that ends with these `values`.
    pub fn record(&self, tunables: &Tunables, values: &[f64]) -> TuningRecord {
        let path = &self.path;
        let every = path.len() / PATH_POINTS + 1;
        let is_kept = |step: &usize| step.is_multiple_of(every) || step + 1 == path.len();
        let points = || (0..path.len()).filter(is_kept).map(|step| &path[step]);
        let numbers = tunables.all().iter().enumerate().map(|(place, number)| TunedNumber {
            name: number.name.clone(),
            before: number.start,
            after: number.literal(values[place]),
            path: points().map(|(_, values)| values[place]).collect(),
        });
        TuningRecord {
            games: self.games,
            path_games: points().map(|&(games, _)| games).collect(),
            numbers: numbers.collect(),
            left_alone: tunables.left_alone().to_vec(),
            best_round: None,
            kept_original: false,
        }
    }
}

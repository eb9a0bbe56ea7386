//! How far training has come.

use std::sync::Arc;

use anyhow::Result;
use plylab_experiment::record::{TrainedRound, TrainedTable};
use plylab_play::Entrant;
use plylab_script::{Differentiable, Weights};
use serde::{Deserialize, Serialize};

use super::Dataset;
use crate::pipeline::{Checkpoint, CheckpointReader, NumberArray, Snapshot};
use crate::regression::{Blend, Descent, interpolate};

pub struct TrainingState<'a> {
    pub dataset: Dataset,
    pub model: Model<'a>,
    /// The script with the model's weights, once it has been needed. It is not saved.
    pub player: Option<Entrant>,
    pub rounds: Vec<TrainedRound>,
    /// The version that has scored most against the baselines.
    pub best: Option<Snapshot<f32>>,
    /// Whether stored games have nothing more to teach.
    pub is_done: bool,
}

/// The weights, as the last round left them.
#[derive(Clone)]
pub struct Model<'a> {
    pub descent: Descent<'a>,
    /// For a script that was trained before, how far it has moved towards the descent's weights.
    pub blend: Option<Blend>,
}

impl<'a> Model<'a> {
    /// The weights that the script plays with.
    pub fn weights(&self, script: &Differentiable) -> Arc<Weights> {
        match self.blend {
            Some(blend) => {
                script.weights(interpolate(&script.start, self.descent.weights(), blend.share))
            }
            None => self.descent.weights().clone(),
        }
    }

    /// The log-odds for each unit of the script's value with those weights, once that is known.
    pub fn scale(&self) -> Option<f32> {
        self.blend.map_or(self.descent.scale, |blend| blend.scale)
    }

    /// Lets the next fit begin from the weights that the script plays with.
    pub fn forget_rejected_part(&mut self, script: &'a Differentiable) {
        let accepted = self.weights(script).to_vec();
        self.descent = Descent::new(script, accepted, &self.descent.squares(), self.scale());
    }

    pub fn tables(&self, script: &Differentiable) -> Vec<TrainedTable> {
        let squares = self.descent.squares();
        let tables = script.tables.iter().map(|table| TrainedTable {
            name: table.name.clone(),
            shape: table.shape.clone(),
            is_used: table.is_used,
            moved: squares[table.span.clone()].iter().filter(|&&sum| sum > 0.0).count() as u64,
        });
        tables.collect()
    }
}

/// The checkpoint's line of JSON. After it come the descent's weights and squared gradients, the
/// best round's weights, the samples to train on, and those held out.
#[derive(Serialize, Deserialize)]
struct TrainingHeader {
    games: u64,
    positions: u64,
    scale: Option<f32>,
    blend: Option<Blend>,
    rounds: Vec<TrainedRound>,
    /// The best round and its score.
    best: Option<(u64, f64)>,
    is_done: bool,
    /// How many samples there are to train on, and how many held out.
    samples: [usize; 2],
}

impl<'a> TrainingState<'a> {
    pub fn new(script: &'a Differentiable, dataset: Dataset) -> Self {
        let descent = Descent::new(script, script.start.clone(), &[], None);
        let model = Model { descent, blend: None };
        Self { dataset, model, player: None, rounds: Vec::new(), best: None, is_done: false }
    }

    pub fn save(&self, checkpoint: &Checkpoint) -> Result<()> {
        let Self { dataset, model: Model { descent, blend }, best, .. } = self;
        let header = TrainingHeader {
            games: dataset.games,
            positions: dataset.positions,
            scale: descent.scale,
            blend: *blend,
            rounds: self.rounds.clone(),
            best: best.as_ref().map(|best| (best.round, best.score)),
            is_done: self.is_done,
            samples: [dataset.training.count(), dataset.held_out.count()],
        };
        let squares = descent.squares();
        let best = best.as_ref().map_or(&[][..], |best| &best.numbers);
        let samples = dataset.training.words().chain(dataset.held_out.words());
        let mut arrays = [descent.weights(), &squares[..], best].map(NumberArray::Floats).to_vec();
        arrays.extend(samples.map(NumberArray::Words));
        checkpoint.save(&header, &arrays)
    }

    /// The stored samples go into `dataset`, in place of any that it has.
    pub fn read(
        mut stored: CheckpointReader<'_>,
        script: &'a Differentiable,
        mut dataset: Dataset,
    ) -> Result<Self> {
        let TrainingHeader { games, positions, scale, blend, rounds, best, is_done, samples } =
            stored.header()?;
        let count = script.start.len();
        let descent = Descent::new(script, stored.floats(count)?, &stored.floats(count)?, scale);
        (dataset.games, dataset.positions) = (games, positions);
        let best = match best {
            Some((round, score)) => Some(Snapshot { round, score, numbers: stored.floats(count)? }),
            None => None,
        };
        dataset.training.refill(samples[0], |count| stored.words(count))?;
        dataset.held_out.refill(samples[1], |count| stored.words(count))?;
        Ok(Self { dataset, model: Model { descent, blend }, player: None, rounds, best, is_done })
    }
}

//! How far training has come.

use std::sync::Arc;

use anyhow::Result;
use plylab_experiment::record::{TrainedRound, TrainedTable};
use plylab_play::Entrant;
use plylab_script::Differentiable;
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

impl Model<'_> {
    /// The weights that the script plays with.
    pub fn weights(&self, script: &Differentiable) -> Arc<Vec<f32>> {
        match self.blend {
            Some(blend) => interpolate(&script.start, self.descent.weights(), blend.share).into(),
            None => self.descent.weights().clone(),
        }
    }

    /// The log-odds for each unit of the script's value with those weights, once that is known.
    pub fn scale(&self) -> Option<f32> {
        self.blend.map_or(self.descent.scale, |blend| blend.scale)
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
/// samples to train on, those held out, and the best round's weights.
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
    /// The lengths of the two arrays of samples.
    words: [usize; 2],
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
            words: [dataset.training.words.len(), dataset.held_out.words.len()],
        };
        let arrays = [
            NumberArray::Floats(descent.weights()),
            NumberArray::Floats(&descent.squares()),
            NumberArray::Words(&dataset.training.words),
            NumberArray::Words(&dataset.held_out.words),
            NumberArray::Floats(best.as_ref().map_or(&[], |best| &best.numbers)),
        ];
        checkpoint.save(&header, &arrays)
    }

    /// The stored samples go into `dataset`, in place of any that it has.
    pub fn read(
        mut stored: CheckpointReader<'_>,
        script: &'a Differentiable,
        mut dataset: Dataset,
    ) -> Result<Self> {
        let TrainingHeader { games, positions, scale, blend, rounds, best, is_done, words } =
            stored.header()?;
        let count = script.start.len();
        let descent = Descent::new(script, stored.floats(count)?, &stored.floats(count)?, scale);
        dataset.training.words = stored.words(words[0])?;
        dataset.held_out.words = stored.words(words[1])?;
        (dataset.games, dataset.positions) = (games, positions);
        let best = match best {
            Some((round, score)) => Some(Snapshot { round, score, numbers: stored.floats(count)? }),
            None => None,
        };
        Ok(Self { dataset, model: Model { descent, blend }, player: None, rounds, best, is_done })
    }
}

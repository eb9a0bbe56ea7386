//! How much of a fit to accept, when the weights were already trained before it.
//!
//! A fit to a few games mostly learns their luck, and would overwrite what many games had taught.
//! So the weights move only part of the way from their start to the fit, and games that the fit
//! never saw decide how far.

use plylab_script::Differentiable;
use serde::{Deserialize, Serialize};

use super::prediction::{values, viewer};
use super::{fit_scale, loss};
use crate::samples::Sample;

/// The shares of the way that are tried.
const SHARES: [f32; 7] = [0.0, 0.0625, 0.125, 0.25, 0.5, 0.75, 1.0];
/// One game's positions are alike, so the standard error is worked out from blocks of them that
/// are at least a game long. With fewer blocks than this, the weights stay where they are.
const FEWEST_BLOCKS: usize = 4;
const MOST_BLOCKS: usize = 50;

/// A point on the line from a script's starting weights to some fitted ones.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Blend {
    /// From 0 at the start to 1 at the fit.
    pub share: f32,
    /// The log-odds for each unit of the script's value there, if that could be measured.
    pub scale: Option<f32>,
}

impl Blend {
    /// The smallest share whose loss is within a standard error of the lowest: the "one standard
    /// error" rule of model selection. The `held_out` samples are in order, and come from
    /// this many `games`.
    pub fn choose(
        script: &Differentiable,
        fitted: &[f32],
        held_out: &[Sample],
        games: usize,
    ) -> Self {
        let values_at = |share| {
            values(script, &script.weights(interpolate(&script.start, fitted, share)), held_out)
        };
        let values = SHARES.map(values_at);
        // A sample that no weight bears on, such as a `WIN`, would only distort the scale.
        let is_usable = |&place: &usize| {
            values.iter().all(|values| values[place].is_some())
                && values.iter().any(|other| other[place] != values[0][place])
        };
        let usable: Vec<usize> = (0..held_out.len()).filter(is_usable).collect();
        let as_seen = |&place: &usize| {
            let sample = held_out[place];
            Sample { score: sample.score_for(viewer(place)), ..sample }
        };
        let samples: Vec<_> = usable.iter().map(as_seen).collect();
        let values =
            values.map(|values| usable.iter().filter_map(|&place| values[place]).collect());
        Self::from_values(&values, &samples, games)
    }

    /// `values` has the script's value on each sample, for each of the `SHARES`.
    fn from_values(values: &[Vec<f32>; SHARES.len()], samples: &[Sample], games: usize) -> Self {
        let blocks = games.min(samples.len()).min(MOST_BLOCKS);
        if blocks < FEWEST_BLOCKS {
            return Self { share: 0.0, scale: None };
        }
        let results = values.each_ref().map(|values| HeldOutLoss::new(values, samples, blocks));
        let lowest = (results.iter().min_by(|a, b| mean(&a.losses).total_cmp(&mean(&b.losses))))
            .expect("some shares are tried");
        let chosen =
            results.iter().position(|result| result.is_about_as_good_as(lowest)).unwrap_or(0);
        Self { share: SHARES[chosen], scale: Some(results[chosen].scale) }
    }
}

/// The weights that are a `share` of the way from `start` to `end`.
pub fn interpolate(start: &[f32], end: &[f32], share: f32) -> Vec<f32> {
    start.iter().zip(end).map(|(start, end)| start + share * (end - start)).collect()
}

/// How well one share predicts the held-out games.
struct HeldOutLoss {
    /// Each share gets its own, since scaling every value changes the loss but no move.
    scale: f32,
    /// The mean loss in each block of samples.
    losses: Vec<f64>,
}

impl HeldOutLoss {
    fn new(values: &[f32], samples: &[Sample], blocks: usize) -> Self {
        let scale = fit_scale(values, samples) as f32;
        let each = |(value, sample): (&f32, &Sample)| loss(scale * value, sample.score);
        let losses: Vec<f64> = values.iter().zip(samples).map(each).collect();
        let edge = |block: usize| block * losses.len() / blocks;
        let losses = (0..blocks).map(|block| mean(&losses[edge(block)..edge(block + 1)]));
        Self { scale, losses: losses.collect() }
    }

    fn is_about_as_good_as(&self, lowest: &Self) -> bool {
        let gaps: Vec<f64> = self.losses.iter().zip(&lowest.losses).map(|(a, b)| a - b).collect();
        let gap = mean(&gaps);
        let squares: Vec<f64> = gaps.iter().map(|each| (each - gap).powi(2)).collect();
        let standard_error = (mean(&squares) / (gaps.len() - 1) as f64).sqrt();
        gap <= standard_error
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::Rules;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::regression::sigmoid;

    #[test]
    fn a_fit_is_accepted_only_as_far_as_it_predicts_the_held_out_games() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let [truth, noise] =
            [(); 2].map(|()| (0..500).map(|_| rng.random_range(-2.0..2.0)).collect::<Vec<f32>>());
        let position = Rules::default().start();
        let sample = |&value: &f32| Sample { position, ply: 0, score: sigmoid(value) };
        let samples: Vec<_> = truth.iter().map(sample).collect();
        let share = |start: &[f32], fitted: &[f32], games| {
            let values = SHARES.map(|share| interpolate(start, fitted, share));
            Blend::from_values(&values, &samples, games).share
        };
        assert_eq!(share(&truth, &noise, 20), 0.0);
        assert_eq!(share(&noise, &truth, 20), 1.0);
        assert_eq!(share(&noise, &interpolate(&noise, &truth, 4.0), 20), 0.25);
        assert_eq!(share(&noise, &truth, FEWEST_BLOCKS - 1), 0.0);
    }
}

//! The regression's input: a script's value on each sample, and how its numbers change that value.

use plylab_engine::board::Side;
use plylab_engine::search::{Failure, LOSE, WIN};
use plylab_script::{Heuristic, Script};

use crate::samples::Sample;

pub struct Gradients {
    /// The script's value on each sample, for the side to move; 0 for `WIN` and `LOSE`.
    pub values: Vec<f32>,
    /// For each tunable.
    pub by_tunable: Vec<Gradient>,
}

#[derive(Default)]
pub struct Gradient {
    /// The change in each sample's value for one unit of the tunable. Empty if the script fails.
    pub slopes: Vec<f32>,
    /// Whether the tunable acts as a weight does, and not as a threshold or an index.
    pub is_linear: bool,
}

/// A script's values for the side to move, with 0 for `WIN` and `LOSE`.
pub fn values_of(heuristic: &Heuristic, samples: &[Sample]) -> Result<Vec<f32>, Failure> {
    Ok(evaluate_all(heuristic, samples)?.into_iter().map(ordinary).collect())
}

/// The same, but with NaN for `WIN` and `LOSE`, which no weight changes.
pub fn evaluate_all(heuristic: &Heuristic, samples: &[Sample]) -> Result<Vec<f64>, Failure> {
    let mut evaluators = Side::BOTH.map(|side| heuristic.evaluator(side));
    let value = |Sample { position, ply, .. }: &Sample| {
        let value = evaluators[position.turn.index()].evaluate(position, *ply)?;
        Ok(if is_verdict(heuristic.script(), value) { f64::NAN } else { value })
    };
    samples.iter().map(value).collect()
}

/// Turns the NaN that stands for `WIN` or `LOSE` into 0.
pub fn ordinary(value: f64) -> f32 {
    if value.is_nan() { 0.0 } else { value as f32 }
}

/// The root mean square of the numbers that are not zero.
pub fn typical_size(numbers: &[f32]) -> Option<f64> {
    let squares = || numbers.iter().filter(|&&x| x != 0.0).map(|&x| f64::from(x).powi(2));
    let count = squares().count();
    (count > 0).then(|| (squares().sum::<f64>() / count as f64).sqrt())
}

/// Whether a value is the API's `WIN` or `LOSE`, or the script's own constant of either name.
pub fn is_verdict(script: &Script, value: f64) -> bool {
    let own =
        script.parameters().iter().filter(|each| ["WIN", "LOSE"].contains(&each.name.as_str()));
    let mut verdicts = own.map(|each| each.literal.value.as_f64()).chain([WIN as f64, LOSE as f64]);
    verdicts.any(|verdict| verdict.abs() == value.abs())
}

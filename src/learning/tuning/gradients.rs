//! How a script's value changes with each tuned number, by finite differences over many positions.

use plylab_engine::board::Side;
use plylab_engine::search::Failure;
use plylab_script::Heuristic;
use rayon::prelude::*;

use super::ablation::is_verdict;
use super::samples::Sample;
use super::tunables::{Tunable, Tunables};

pub struct Gradients {
    /// The script's value on each sample, for the side to move; 0 where it has no ordinary one.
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

impl Gradients {
    /// `build` compiles the script with its tunables at some values, if it loads with them.
    pub fn take(
        tunables: &Tunables,
        at: &[f64],
        samples: &[Sample],
        build: impl Fn(&[f64]) -> Option<Heuristic> + Sync,
    ) -> Self {
        let evaluate =
            |values: &[f64]| build(values).and_then(|built| evaluate_all(&built, samples).ok());
        let centre = evaluate(at).unwrap_or_else(|| vec![f64::NAN; samples.len()]);
        let respond = |(place, tunable): (usize, &Tunable)| {
            let moved = |by: f64| {
                let mut values = at.to_vec();
                values[place] = tunable.literal(at[place] + by).as_f64();
                let distance = values[place] - tunable.literal(at[place]).as_f64();
                (distance != 0.0).then(|| Some(slopes(&centre, &evaluate(&values)?, distance)))?
            };
            // Large, so that the script's own rounding does not hide it.
            let nudge = (at[place].abs() / 4.0).max(if tunable.is_whole() { 8.0 } else { 1e-3 });
            // On a bound there is only one way to go, so both steps are taken that way.
            let ([low, high], here) = (tunable.bounds(), tunable.literal(at[place]).as_f64());
            let [up, down] = match here {
                _ if here <= low => [nudge, nudge / 2.0],
                _ if here >= high => [-nudge / 2.0, -nudge],
                _ => [nudge, -nudge],
            };
            Gradient::new(moved(up), moved(down))
        };
        let by_tunable = tunables.all().par_iter().enumerate().map(respond).collect();
        Self { values: centre.into_iter().map(ordinary).collect(), by_tunable }
    }

    /// Takes the values of a later version. Its slopes are much the same, and far dearer to take.
    pub fn revalue(&mut self, later: Option<Heuristic>, samples: &[Sample]) {
        if let Some(values) = later.and_then(|later| values_of(&later, samples).ok()) {
            self.values = values;
        }
    }

    /// For each tunable, a change that the script's play should feel without being ruined by it.
    pub fn steps(&self, tunables: &Tunables, at: &[f64]) -> Vec<f64> {
        // The tunables are all moved at once, and their disturbances add up.
        let crowding = (12.0 / at.len() as f64).sqrt().min(1.0);
        let felt = 0.03 * typical_size(&self.values).unwrap_or(1.0);
        let step = |((tunable, value), gradient): ((&Tunable, &f64), &Gradient)| {
            let slope = typical_size(&gradient.slopes).filter(|_| gradient.is_linear);
            let blind = if *value == 0.0 { 1.0 } else { value.abs() / 4.0 };
            let step = slope.map_or(blind, |slope| (felt / slope).max(0.15 * value.abs()));
            (crowding * step).max(if tunable.is_whole() { 0.5 } else { 0.0 })
        };
        tunables.all().iter().zip(at).zip(&self.by_tunable).map(step).collect()
    }
}

impl Gradient {
    fn new(above: Option<Vec<f32>>, below: Option<Vec<f32>>) -> Self {
        match (above, below) {
            (Some(above), Some(below)) => {
                let pairs = || above.iter().zip(&below);
                let bend: f32 = pairs().map(|(a, b)| (a - b).abs()).sum();
                let slopes: Vec<f32> = pairs().map(|(a, b)| a.midpoint(*b)).collect();
                Self {
                    is_linear: bend < 0.6 * slopes.iter().map(|slope| slope.abs()).sum::<f32>(),
                    slopes,
                }
            }
            (Some(slopes), None) | (None, Some(slopes)) => Self { slopes, is_linear: false },
            (None, None) => Self::default(),
        }
    }
}

/// A script's values for the side to move, with 0 for `WIN` and `LOSE`.
pub fn values_of(heuristic: &Heuristic, samples: &[Sample]) -> Result<Vec<f32>, Failure> {
    Ok(evaluate_all(heuristic, samples)?.into_iter().map(ordinary).collect())
}

/// NaN stands for `WIN` and `LOSE`, which no tunable moves.
fn evaluate_all(heuristic: &Heuristic, samples: &[Sample]) -> Result<Vec<f64>, Failure> {
    let mut evaluators = Side::BOTH.map(|side| heuristic.evaluator(side));
    let value = |Sample { position, ply, .. }: &Sample| {
        let value = evaluators[position.turn.index()].evaluate(position, *ply)?;
        Ok(if is_verdict(heuristic.script(), value) { f64::NAN } else { value })
    };
    samples.iter().map(value).collect()
}

fn slopes(from: &[f64], to: &[f64], distance: f64) -> Vec<f32> {
    from.iter().zip(to).map(|(from, to)| ordinary((to - from) / distance)).collect()
}

fn ordinary(value: f64) -> f32 {
    if value.is_nan() { 0.0 } else { value as f32 }
}

/// The root mean square of the numbers that are not zero.
pub fn typical_size(numbers: &[f32]) -> Option<f64> {
    let squares = || numbers.iter().filter(|&&x| x != 0.0).map(|&x| f64::from(x).powi(2));
    let count = squares().count();
    (count > 0).then(|| (squares().sum::<f64>() / count as f64).sqrt())
}

//! SPSA, Spall's simultaneous perturbation stochastic approximation: move every tunable one way or
//! the other, play the two versions against each other, and go towards the winner.

use rand::{Rng, RngExt};

use super::tunables::{Tunable, Tunables};
use crate::regression::{Gradient, Gradients, typical_size};

/// A step changes the script's value by about this share of its typical size.
const VALUE_SHARE: f64 = 0.03;
/// A weight's step is at least this share of the weight.
const WEIGHT_SHARE: f64 = 0.15;
/// With more tunables than this, steps shrink, since all are moved at once and their effects add up.
const MANY_TUNABLES: f64 = 12.0;

/// How far to perturb each tunable: enough to change the script's play, but not to ruin it.
pub fn step_sizes(gradients: &Gradients, tunables: &Tunables, at: &[f64]) -> Vec<f64> {
    let shrinkage = (MANY_TUNABLES / at.len() as f64).sqrt().min(1.0);
    let wanted_change = VALUE_SHARE * typical_size(&gradients.values).unwrap_or(1.0);
    let size = |((tunable, value), gradient): ((&Tunable, &f64), &Gradient)| {
        let size = match typical_size(&gradient.slopes).filter(|_| gradient.is_linear) {
            Some(slope) => (wanted_change / slope).max(WEIGHT_SHARE * value.abs()),
            None if *value == 0.0 => 1.0,
            None => value.abs() / 4.0,
        };
        (shrinkage * size).max(if tunable.is_whole() { 0.5 } else { 0.0 })
    };
    tunables.all().iter().zip(at).zip(&gradients.by_tunable).map(size).collect()
}

/// A signed step for each tunable.
pub struct Perturbation {
    steps: Vec<f64>,
    /// Added before an integer is rounded, so that on average its fraction counts.
    dither: Vec<f64>,
}

impl Perturbation {
    pub fn draw(tunables: &Tunables, steps: &[f64], rng: &mut impl Rng) -> Self {
        let steps = steps.iter().map(|step| if rng.random() { *step } else { -step }).collect();
        let dither = |whole| if whole { rng.random_range(-0.5..0.5) } else { 0.0 };
        Self {
            steps,
            dither: tunables.all().iter().map(|tunable| tunable.is_whole()).map(dither).collect(),
        }
    }

    /// The values with the steps added, and with the steps subtracted.
    pub fn plus_and_minus(&self, values: &[f64]) -> [Vec<f64>; 2] {
        let each = || values.iter().zip(&self.steps).zip(&self.dither);
        [1.0, -1.0].map(|sign| {
            each().map(|((value, step), dither)| value + sign * step + dither).collect()
        })
    }

    /// Moves `values` towards the winner. `score` is that of the version with the steps added, and
    /// `progress` goes from 0 to 1 through the budget.
    pub fn update(&self, tunables: &Tunables, values: &mut [f64], score: f64, progress: f64) {
        // A batch's noise reaches every number, so the more there are, the lower the rate.
        let rate = (MANY_TUNABLES / values.len() as f64).min(2.0) * (1.0 - 0.7 * progress);
        for ((value, step), tunable) in values.iter_mut().zip(&self.steps).zip(tunables.all()) {
            *value = tunable.bounded(*value + rate * (2.0 * score - 1.0) * step);
        }
    }
}

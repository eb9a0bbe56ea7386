//! Spall's simultaneous perturbation: move every tunable one way or the other, play the two
//! versions against each other, and go towards the winner.

use rand::{Rng, RngExt};

use super::tunables::Tunables;

/// A signed step for each tunable.
pub struct Perturbation {
    steps: Vec<f64>,
    /// Added before an integer is rounded, so that on average its fraction counts.
    dither: Vec<f64>,
}

impl Perturbation {
    pub fn draw(tunables: &Tunables, steps: &[f64], random: &mut impl Rng) -> Self {
        let steps = steps.iter().map(|step| if random.random() { *step } else { -step }).collect();
        let dither = |whole| if whole { random.random_range(-0.5..0.5) } else { 0.0 };
        Self {
            steps,
            dither: tunables.all().iter().map(|tunable| tunable.is_whole()).map(dither).collect(),
        }
    }

    /// The tunables moved forwards, and moved back.
    pub fn rivals(&self, values: &[f64]) -> [Vec<f64>; 2] {
        let each = || values.iter().zip(&self.steps).zip(&self.dither);
        [1.0, -1.0].map(|sign| {
            each().map(|((value, step), dither)| value + sign * step + dither).collect()
        })
    }

    /// Learns from the forward rival's `score`, with `progress` from 0 to 1 through the budget.
    pub fn follow(&self, tunables: &Tunables, values: &mut [f64], score: f64, progress: f64) {
        // A batch's noise reaches every number, so the more there are, the lower the rate.
        let rate = (12.0 / values.len() as f64).min(2.0) * (1.0 - 0.7 * progress);
        for ((value, step), tunable) in values.iter_mut().zip(&self.steps).zip(tunables.all()) {
            *value = tunable.bounded(*value + rate * (2.0 * score - 1.0) * step);
        }
    }
}

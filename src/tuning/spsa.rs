//! Spall's simultaneous perturbation: move every dial one way or the other, play the two
//! versions against each other, and go towards the winner.

use rand::{Rng, RngExt};

use super::dials::Dials;

/// A signed step for each dial.
pub struct Perturbation {
    steps: Vec<f64>,
    /// Added before an integer is rounded, so that on average its fraction counts.
    dither: Vec<f64>,
}

impl Perturbation {
    pub fn draw(dials: &Dials, steps: &[f64], dice: &mut impl Rng) -> Self {
        let steps = steps.iter().map(|step| if dice.random() { *step } else { -step }).collect();
        let dither = |whole| if whole { dice.random_range(-0.5..0.5) } else { 0.0 };
        Self { steps, dither: dials.all().iter().map(|dial| dial.is_whole()).map(dither).collect() }
    }

    /// The dials moved forwards, and moved back.
    pub fn rivals(&self, values: &[f64]) -> [Vec<f64>; 2] {
        let each = || values.iter().zip(&self.steps).zip(&self.dither);
        [1.0, -1.0].map(|sign| {
            each().map(|((value, step), dither)| value + sign * step + dither).collect()
        })
    }

    /// Learns from the forward rival's `score`, with `progress` from 0 to 1 through the budget.
    pub fn follow(&self, dials: &Dials, values: &mut [f64], score: f64, progress: f64) {
        // Every dial hears the luck of every batch, so many dials must each listen less.
        let rate = (12.0 / values.len() as f64).min(2.0) * (1.0 - 0.7 * progress);
        for ((value, step), dial) in values.iter_mut().zip(&self.steps).zip(dials.all()) {
            *value = dial.bounded(*value + rate * (2.0 * score - 1.0) * step);
        }
    }
}

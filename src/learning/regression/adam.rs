//! The steps of the weights of a network's layers, by Kingma and Ba's Adam.
//!
//! Every sample bears on most of a layer's weights, and what each should be changes as the others
//! learn. Adagrad's steps would shrink too soon for that. So Adam's are used, with a learning rate
//! that falls to zero by the end of each fit.

use plylab_common::limits;
use plylab_script::LearntTable;

/// The highest learning rate: roughly the largest change in a weight per step.
const LEARNING_RATE: f32 = 0.004;
/// The share of a fit's steps over which the rate rises to that.
const WARM_UP: f32 = 0.02;
/// How much of the running means of the gradient, and of its square, each step keeps.
const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.999;
/// Each step also takes this share of the learning rate off every weight, as in AdamW.
const WEIGHT_DECAY: f32 = 0.03;
/// Keeps a weight that has no gradient from a division by zero.
const EPSILON: f32 = 1e-6;

/// A gradient for each table, which is empty for those that no layer has used.
pub type LayerGradients = Vec<Vec<f32>>;

/// It lasts for one fit.
pub struct Adam {
    /// The share of the usual learning rate.
    share: f32,
    steps_taken: usize,
    steps: usize,
    /// For each table.
    moments: Vec<Moments>,
}

#[derive(Clone, Default)]
struct Moments {
    means: Vec<f32>,
    squares: Vec<f32>,
    /// The means start from zero. This is how much of each is owed to gradients so far.
    filled: [f32; 2],
}

impl Adam {
    pub fn new(tables: usize, steps: usize, share: f32) -> Self {
        Self { share, steps_taken: 0, steps, moments: vec![Moments::default(); tables] }
    }

    /// Moves the weights up the gradients, and sets those to zero.
    pub fn step(
        &mut self,
        tables: &[LearntTable],
        weights: &mut [f32],
        gradients: &mut LayerGradients,
    ) {
        self.steps_taken += 1;
        let done = self.steps_taken as f32 / (self.steps + 1) as f32;
        let rate = LEARNING_RATE * self.share * (done / WARM_UP).min(1.0 - done);
        for ((table, moments), gradients) in tables.iter().zip(&mut self.moments).zip(gradients) {
            if !gradients.is_empty() {
                moments.step(&mut weights[table.span.clone()], gradients, rate);
            }
        }
    }

    /// For each table, whether each of its weights has had a gradient.
    pub fn moved(&self) -> impl Iterator<Item = impl Iterator<Item = bool>> {
        self.moments.iter().map(|moments| moments.squares.iter().map(|&square| square > 0.0))
    }
}

impl Moments {
    fn step(&mut self, weights: &mut [f32], gradients: &mut [f32], rate: f32) {
        self.means.resize(weights.len(), 0.0);
        self.squares.resize(weights.len(), 0.0);
        self.filled[0] += (1.0 - MEAN_KEPT) * (1.0 - self.filled[0]);
        self.filled[1] += (1.0 - SQUARE_KEPT) * (1.0 - self.filled[1]);
        let length = rate * self.filled[1].sqrt() / self.filled[0];
        let kept = 1.0 - rate * WEIGHT_DECAY;
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradients).zip(moments) {
            let gradient = std::mem::take(gradient);
            // Its square must stay finite, and one wild sample must not spoil the weight for good.
            let gradient = if gradient.abs() < 1e15 { gradient } else { 0.0 };
            *mean = not_tiny(MEAN_KEPT * *mean + (1.0 - MEAN_KEPT) * gradient);
            *square = not_tiny(SQUARE_KEPT * *square + (1.0 - SQUARE_KEPT) * gradient * gradient);
            let moved = not_tiny(kept * *weight + length * *mean / (square.sqrt() + EPSILON));
            *weight = moved.clamp(-limits::LAYER_WEIGHT, limits::LAYER_WEIGHT);
        }
    }
}

/// A number that keeps shrinking would become subnormal, and some processors are slow with those.
fn not_tiny(number: f32) -> f32 {
    if number.abs() < 1e-30 { 0.0 } else { number }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_reach_their_targets_but_stay_within_the_limit() {
        let table = |span| LearntTable { name: String::new(), shape: vec![], span, is_used: true };
        let (tables, targets) = ([table(0..1), table(1..5)], [0.5, -1.0, 100.0, f32::NAN]);
        let (mut adam, mut weights) = (Adam::new(2, 5_000, 5.0), [3.0, 0.0, 0.0, 0.0, 0.0]);
        for _ in 0..5_000 {
            let errors = targets.iter().zip(&weights[1..]).map(|(target, weight)| target - weight);
            let gradients = &mut vec![vec![], errors.collect()];
            adam.step(&tables, &mut weights, gradients);
        }
        for (weight, expected) in weights.iter().zip([3.0, 0.5, -1.0, limits::LAYER_WEIGHT, 0.0]) {
            assert!((weight - expected).abs() < 0.02, "{weights:?}");
        }
        let moved: Vec<Vec<bool>> = adam.moved().map(Iterator::collect).collect();
        assert_eq!(moved, [vec![], vec![true, true, true, false]]);
    }
}

//! The regression's solution for a few dense features, by Newton's method.

use plylab_experiment::stats::{dot, solve_symmetric};
use rayon::prelude::*;

use super::gradients::typical_size;
use super::sigmoid;

/// The penalty halves for a change that is worth this many log-odds, as under a Cauchy prior.
/// Most weights are nearly right, but one that is wrong can be wrong by any amount.
const PRIOR_WIDTH: f64 = 0.5;
const ITERATIONS: usize = 60;

/// One input of the regression: a number for each sample. It is divided by its typical `size`.
#[derive(Clone, Copy)]
pub struct Feature<'a> {
    pub numbers: &'a [f32],
    pub size: f64,
    penalty: f64,
}

impl<'a> Feature<'a> {
    pub fn new(numbers: &'a [f32], penalty: f64) -> Option<Self> {
        Some(Self { numbers, size: typical_size(numbers)?, penalty })
    }

    pub fn of_values(numbers: &'a [f32]) -> Self {
        // A script that is zero everywhere has no scale yet, and is given a unit of 100. Were `k`
        // penalised, every weight would grow to make up for it.
        Self { numbers, size: typical_size(numbers).unwrap_or(100.0), penalty: 1e-3 }
    }

    fn dot(&self, other: &[f32]) -> f64 {
        // Separate sums let the compiler use vector instructions.
        let mut sums = [0.0_f32; 16];
        let ((ours, our_rest), (theirs, their_rest)) =
            (self.numbers.as_chunks::<16>(), other.as_chunks::<16>());
        for (a, b) in ours.iter().zip(theirs) {
            sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
        }
        let rest = our_rest.iter().zip(their_rest).map(|(a, b)| a * b);
        sums.into_iter().chain(rest).map(f64::from).sum::<f64>() / self.size
    }
}

/// Penalised logistic regression on top of `given` log-odds. Böhning's bound stands in for the
/// Hessian, so that it is worked out once and no step overshoots.
pub fn regress(features: &[Feature<'_>], scores: &[f32], given: &[f32]) -> Vec<f64> {
    let hessian = hessian(features);
    let hessian_times = |along: &[f64]| hessian.iter().map(|row| dot(row, along)).collect();
    let diagonal: Vec<f64> = (0..features.len()).map(|place| hessian[place][place]).collect();
    let (mut coefficients, mut log_odds) = (vec![0.0; features.len()], given.to_vec());
    for _ in 0..ITERATIONS {
        let residual = |(score, &log_odds): (&f32, &f32)| score - sigmoid(log_odds);
        let residuals: Vec<f32> = scores.iter().zip(&log_odds).map(residual).collect();
        let gradient = |(feature, coefficient): (&Feature<'_>, &f64)| {
            let penalty = feature.penalty / (1.0 + (coefficient / PRIOR_WIDTH).powi(2));
            feature.dot(&residuals) - penalty * coefficient
        };
        let steps = solve_symmetric(
            hessian_times,
            &diagonal,
            features.par_iter().zip(&coefficients).map(gradient).collect(),
        );
        for ((feature, coefficient), step) in features.iter().zip(&mut coefficients).zip(steps) {
            *coefficient += step;
            let scaled = (step / feature.size) as f32;
            log_odds.iter_mut().zip(feature.numbers).for_each(|(sum, x)| *sum += scaled * x);
        }
    }
    coefficients
}

fn hessian(features: &[Feature<'_>]) -> Vec<Vec<f64>> {
    let up_to = |(place, feature): (usize, &Feature<'_>)| {
        features[..=place]
            .iter()
            .map(|other| feature.dot(other.numbers) / other.size / 4.0)
            .collect()
    };
    let lower: Vec<Vec<f64>> = features.par_iter().enumerate().map(up_to).collect();
    let entry = |i: usize, j: usize| {
        lower[i.max(j)][i.min(j)] + if i == j { features[i].penalty } else { 0.0 }
    };
    (0..features.len()).map(|i| (0..features.len()).map(|j| entry(i, j)).collect()).collect()
}

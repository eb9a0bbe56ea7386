//! Moves the weights to where the script's value best predicts who wins.
//!
//! This is Peter Österlund's "Texel" method, solved as a logistic regression. The log-odds of
//! winning are modelled as `k · (value + Σ change · slope)`, which is linear in `k` and in each
//! `k · change`; so neither a weight's scale nor its sign has to be near the truth.

use rayon::prelude::*;

use super::gradients::{Gradient, Gradients, Sample, typical_size};
use crate::stats::{dot, solve_symmetric};

/// The penalty on changing a weight, in samples. It is large since one game's samples are alike.
const PENALTY: f64 = 60.0;
/// The penalty halves for a change that is worth this many log-odds, as under a Cauchy prior.
/// Most weights are nearly right, but one that is wrong can be wrong by any amount.
const PRIOR_WIDTH: f64 = 0.5;
/// The least log-odds that a typical value may stand for, so that the scale stays positive.
const LEAST_SCALE: f64 = 0.3;
const ITERATIONS: usize = 60;

/// The change in each tunable; 0 for those that are not weights.
pub fn fit(gradients: &Gradients, samples: &[Sample]) -> Vec<f64> {
    let weights =
        gradients.by_tunable.iter().enumerate().filter(|(_, gradient)| gradient.is_linear);
    let (places, mut columns): (Vec<_>, Vec<_>) = weights
        .filter_map(|(place, gradient)| Some((place, Column::new(&gradient.slopes)?)))
        .unzip();
    let scores: Vec<f32> = samples.iter().map(|sample| sample.score).collect();
    let mut changes = vec![0.0; gradients.by_tunable.len()];
    let value = Column::of_values(&gradients.values);
    columns.push(value);
    let mut fitted = regress(&columns, &scores, &vec![0.0; scores.len()]);
    let mut scale = fitted[places.len()];
    if scale < LEAST_SCALE {
        scale = LEAST_SCALE;
        let given: Vec<f32> =
            value.numbers.iter().map(|x| x * (scale / value.size) as f32).collect();
        fitted = regress(&columns[..places.len()], &scores, &given);
    }
    for ((place, column), coefficient) in places.into_iter().zip(&columns).zip(fitted) {
        changes[place] = coefficient / column.size * value.size / scale;
    }
    changes
}

/// The weight with which to add one more feature to a script that has these values.
pub fn fit_weight(values: &[f32], feature: Vec<f32>, samples: &[Sample]) -> f64 {
    let by_tunable = vec![Gradient { slopes: feature, is_linear: true }];
    fit(&Gradients { values: values.into(), by_tunable }, samples)[0]
}

/// The log-odds of winning for each unit of a script's values.
pub fn fit_scale(values: &[f32], samples: &[Sample]) -> f64 {
    let scores: Vec<f32> = samples.iter().map(|sample| sample.score).collect();
    let value = Column::of_values(values);
    regress(&[value], &scores, &vec![0.0; scores.len()])[0].max(LEAST_SCALE) / value.size
}

/// One feature of every sample, measured in its typical size.
#[derive(Clone, Copy)]
struct Column<'a> {
    numbers: &'a [f32],
    size: f64,
    penalty: f64,
}

impl<'a> Column<'a> {
    fn new(numbers: &'a [f32]) -> Option<Self> {
        Some(Self { numbers, size: typical_size(numbers)?, penalty: PENALTY })
    }

    fn of_values(numbers: &'a [f32]) -> Self {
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
fn regress(columns: &[Column<'_>], scores: &[f32], given: &[f32]) -> Vec<f64> {
    let hessian = hessian(columns);
    let hessian_times = |along: &[f64]| hessian.iter().map(|row| dot(row, along)).collect();
    let diagonal: Vec<f64> = (0..columns.len()).map(|place| hessian[place][place]).collect();
    let (mut coefficients, mut log_odds) = (vec![0.0; columns.len()], given.to_vec());
    for _ in 0..ITERATIONS {
        let residual =
            |(score, log_odds): (&f32, &f32)| score - 1.0 / (1.0 + libm::expf(-log_odds));
        let residuals: Vec<f32> = scores.iter().zip(&log_odds).map(residual).collect();
        let gradient = |(column, coefficient): (&Column<'_>, &f64)| {
            let penalty = column.penalty / (1.0 + (coefficient / PRIOR_WIDTH).powi(2));
            column.dot(&residuals) - penalty * coefficient
        };
        let steps = solve_symmetric(
            hessian_times,
            &diagonal,
            columns.par_iter().zip(&coefficients).map(gradient).collect(),
        );
        for ((column, coefficient), step) in columns.iter().zip(&mut coefficients).zip(steps) {
            *coefficient += step;
            let scaled = (step / column.size) as f32;
            log_odds.iter_mut().zip(column.numbers).for_each(|(sum, x)| *sum += scaled * x);
        }
    }
    coefficients
}

fn hessian(columns: &[Column<'_>]) -> Vec<Vec<f64>> {
    let up_to = |(place, column): (usize, &Column<'_>)| {
        columns[..=place].iter().map(|other| column.dot(other.numbers) / other.size / 4.0).collect()
    };
    let lower: Vec<Vec<f64>> = columns.par_iter().enumerate().map(up_to).collect();
    let entry = |i: usize, j: usize| {
        lower[i.max(j)][i.min(j)] + if i == j { columns[i].penalty } else { 0.0 }
    };
    (0..columns.len()).map(|i| (0..columns.len()).map(|j| entry(i, j)).collect()).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::rules::Rules;
    use crate::tuning::gradients::Gradient;

    #[test]
    fn weights_of_the_wrong_sign_and_scale_are_found_in_one_step() {
        let (truth, start) = ([100.0, 0.002, -30.0], [100.0, -0.05, 0.0]);
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let slopes = [1.0, 20_000.0, 1.0].map(|size: f32| {
            (0..100_000).map(|_| size * random.random_range(-2.0..2.0)).collect::<Vec<f32>>()
        });
        let value =
            |weights: [f32; 3], i: usize| (0..3).map(|j| weights[j] * slopes[j][i]).sum::<f32>();
        let position = Rules::default().start();
        let sample =
            |i| Sample { position, ply: 0, score: 1.0 / (1.0 + (-value(truth, i) / 100.0).exp()) };
        let samples: Vec<_> = (0..100_000).map(sample).collect();
        let values = (0..100_000).map(|i| value(start, i)).collect();
        // The first weight is not a tunable, and so sets the scale.
        let by_tunable =
            slopes[1..].iter().map(|s| Gradient { slopes: s.clone(), is_linear: true }).collect();
        let changes = fit(&Gradients { values, by_tunable }, &samples);
        assert!((f64::from(start[1]) + changes[0] - 0.002).abs() < 0.0003, "{changes:?}");
        assert!((changes[1] + 30.0).abs() < 3.0, "{changes:?}");
    }
}

//! Moves the weights to where the script's value best foretells who wins.
//!
//! This is Peter Österlund's "Texel" method, solved as a logistic regression. The log-odds of
//! winning are modelled as `k · (value + Σ change · slope)`, which is linear in `k` and in each
//! `k · change`; so neither a weight's scale nor its sign has to be near the truth.

use rayon::prelude::*;

use super::survey::{Sample, Survey, typical_size};
use crate::stats::{dot, solve_symmetric};

/// Holds each weight where it is, unless the games speak against it. It counts in samples, of
/// which one game gives many that say much the same.
const INERTIA: f64 = 60.0;
/// A change that is worth this many log-odds is held half as firmly, and a larger one still less.
/// Most weights are nearly right, but one that is wrong can be wrong by any amount.
const SURPRISING_CHANGE: f64 = 0.5;
/// The least log-odds that a typical value may stand for, so that the scale stays positive.
const LEAST_CONFIDENCE: f64 = 0.3;
const ITERATIONS: usize = 60;

/// The change in each dial; 0 for those that are not weights.
pub fn fit(survey: &Survey, samples: &[Sample]) -> Vec<f64> {
    let weights = survey.responses.iter().enumerate().filter(|(_, response)| response.is_linear);
    let (places, mut columns): (Vec<_>, Vec<_>) = weights
        .filter_map(|(place, response)| Some((place, Column::new(&response.slopes)?)))
        .unzip();
    let scores: Vec<f32> = samples.iter().map(|sample| sample.score).collect();
    let mut changes = vec![0.0; survey.responses.len()];
    // A script that is zero everywhere has no scale yet, and is given a unit of 100.
    let value = Column::new(&survey.values).unwrap_or(Column {
        numbers: &survey.values,
        size: 100.0,
        inertia: INERTIA,
    });
    // Were `k` held back too, every weight would grow to make up for it.
    columns.push(Column { inertia: 1e-3, ..value });
    let mut fitted = regress(&columns, &scores, &vec![0.0; scores.len()]);
    let mut confidence = fitted[places.len()];
    if confidence < LEAST_CONFIDENCE {
        confidence = LEAST_CONFIDENCE;
        let given: Vec<f32> =
            value.numbers.iter().map(|x| x * (confidence / value.size) as f32).collect();
        fitted = regress(&columns[..places.len()], &scores, &given);
    }
    for ((place, column), coefficient) in places.into_iter().zip(&columns).zip(fitted) {
        changes[place] = coefficient / column.size * value.size / confidence;
    }
    changes
}

/// One feature of every sample, measured in its typical size.
#[derive(Clone, Copy)]
struct Column<'a> {
    numbers: &'a [f32],
    size: f64,
    inertia: f64,
}

impl<'a> Column<'a> {
    fn new(numbers: &'a [f32]) -> Option<Self> {
        Some(Self { numbers, size: typical_size(numbers)?, inertia: INERTIA })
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
    let curvature = curvature(columns);
    let bend = |along: &[f64]| curvature.iter().map(|row| dot(row, along)).collect();
    let diagonal: Vec<f64> = (0..columns.len()).map(|place| curvature[place][place]).collect();
    let (mut coefficients, mut log_odds) = (vec![0.0; columns.len()], given.to_vec());
    for _ in 0..ITERATIONS {
        let surprise =
            |(score, log_odds): (&f32, &f32)| score - 1.0 / (1.0 + libm::expf(-log_odds));
        let surprises: Vec<f32> = scores.iter().zip(&log_odds).map(surprise).collect();
        let pull = |(column, coefficient): (&Column<'_>, &f64)| {
            let hold = column.inertia / (1.0 + (coefficient / SURPRISING_CHANGE).powi(2));
            column.dot(&surprises) - hold * coefficient
        };
        let steps = solve_symmetric(
            bend,
            &diagonal,
            columns.par_iter().zip(&coefficients).map(pull).collect(),
        );
        for ((column, coefficient), step) in columns.iter().zip(&mut coefficients).zip(steps) {
            *coefficient += step;
            let scaled = (step / column.size) as f32;
            log_odds.iter_mut().zip(column.numbers).for_each(|(sum, x)| *sum += scaled * x);
        }
    }
    coefficients
}

fn curvature(columns: &[Column<'_>]) -> Vec<Vec<f64>> {
    let up_to = |(place, column): (usize, &Column<'_>)| {
        columns[..=place].iter().map(|other| column.dot(other.numbers) / other.size / 4.0).collect()
    };
    let lower: Vec<Vec<f64>> = columns.par_iter().enumerate().map(up_to).collect();
    let entry = |i: usize, j: usize| {
        lower[i.max(j)][i.min(j)] + if i == j { columns[i].inertia } else { 0.0 }
    };
    (0..columns.len()).map(|i| (0..columns.len()).map(|j| entry(i, j)).collect()).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::rules::Rules;
    use crate::tuning::survey::Response;

    #[test]
    fn weights_of_the_wrong_sign_and_scale_are_found_in_one_step() {
        let (truth, start) = ([100.0, 0.002, -30.0], [100.0, -0.05, 0.0]);
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        let slopes = [1.0, 20_000.0, 1.0].map(|size: f32| {
            (0..100_000).map(|_| size * dice.random_range(-2.0..2.0)).collect::<Vec<f32>>()
        });
        let value =
            |weights: [f32; 3], i: usize| (0..3).map(|j| weights[j] * slopes[j][i]).sum::<f32>();
        let position = Rules::default().start();
        let sample =
            |i| Sample { position, ply: 0, score: 1.0 / (1.0 + (-value(truth, i) / 100.0).exp()) };
        let samples: Vec<_> = (0..100_000).map(sample).collect();
        let values = (0..100_000).map(|i| value(start, i)).collect();
        // The first weight is not a dial, and so sets the scale.
        let responses =
            slopes[1..].iter().map(|s| Response { slopes: s.clone(), is_linear: true }).collect();
        let changes = fit(&Survey { values, responses }, &samples);
        assert!((f64::from(start[1]) + changes[0] - 0.002).abs() < 0.0003, "{changes:?}");
        assert!((changes[1] + 30.0).abs() < 3.0, "{changes:?}");
    }
}

//! Moves the weights to where the script's value best predicts who wins.
//!
//! This is Peter Österlund's "Texel" method, as a logistic regression: the log-odds of winning are
//! a scale `k` times the value. Newton's method (`newton`) solves for a few weights that every
//! sample uses. Gradient descent (`descent`) handles millions, of which each sample uses a few,
//! and the layers of networks.

mod adam;
mod batch;
mod descent;
mod gradients;
mod line_search;
mod newton;
mod prediction;
mod survey;

use newton::{Feature, regress};

pub use descent::Descent;
pub use gradients::{
    Gradient, Gradients, evaluate_all, is_verdict, ordinary, typical_size, values_of,
};
pub use line_search::{Blend, interpolate};
pub use prediction::mean_loss;

use crate::samples::Sample;

/// The penalty on changing a weight. It is multiplied by the samples that each game gave, since
/// those share one result and so are worth little more than one.
const PENALTY: f64 = 3.0;
/// The samples that `tune` and `advise` take from a game, at most.
const USUAL_SAMPLES_A_GAME: f64 = 20.0;
/// The least log-odds that a typical value may stand for, so that the scale stays positive.
const LEAST_SCALE: f64 = 0.3;

/// The expected score for these log-odds, from 0 to 1.
#[inline]
pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

/// The Kullback-Leibler divergence of a prediction from the score; 0 for a perfect prediction.
fn loss(log_odds: f32, score: f32) -> f64 {
    let (predicted, score) =
        (f64::from(sigmoid(log_odds)).clamp(1e-7, 1.0 - 1e-7), f64::from(score));
    let part = |p: f64, q: f64| if p > 0.0 { p * libm::log(p / q) } else { 0.0 };
    part(score, predicted) + part(1.0 - score, 1.0 - predicted)
}

/// The change in each tunable; 0 for those that are not weights.
pub fn fit(gradients: &Gradients, samples: &[Sample]) -> Vec<f64> {
    solve(gradients, samples, USUAL_SAMPLES_A_GAME).0
}

/// The changes, and the `k` that goes with them.
///
/// `k · (value + Σ change · slope)` is linear in `k` and in each `k · change`, so neither a weight's
/// scale nor its sign has to be near the truth.
fn solve(gradients: &Gradients, samples: &[Sample], samples_a_game: f64) -> (Vec<f64>, f64) {
    let weights =
        gradients.by_tunable.iter().enumerate().filter(|(_, gradient)| gradient.is_linear);
    let (places, mut features): (Vec<_>, Vec<_>) = weights
        .filter_map(|(place, gradient)| {
            Some((place, Feature::new(&gradient.slopes, PENALTY * samples_a_game)?))
        })
        .unzip();
    let scores: Vec<f32> = samples.iter().map(|sample| sample.score).collect();
    let mut changes = vec![0.0; gradients.by_tunable.len()];
    let value = Feature::of_values(&gradients.values);
    features.push(value);
    let mut fitted = regress(&features, &scores, &vec![0.0; scores.len()]);
    let mut scale = fitted[places.len()];
    if scale < LEAST_SCALE {
        scale = LEAST_SCALE;
        let given: Vec<f32> =
            value.numbers.iter().map(|x| x * (scale / value.size) as f32).collect();
        fitted = regress(&features[..places.len()], &scores, &given);
    }
    for ((place, feature), coefficient) in places.into_iter().zip(&features).zip(fitted) {
        changes[place] = coefficient / feature.size * value.size / scale;
    }
    (changes, scale / value.size)
}

/// The weight with which to add one more feature to a script that has these values.
pub fn fit_weight(values: &[f32], feature: Vec<f32>, samples: &[Sample]) -> f64 {
    let by_tunable = vec![Gradient { slopes: feature, is_linear: true }];
    fit(&Gradients { values: values.into(), by_tunable }, samples)[0]
}

/// The log-odds of winning for each unit of a script's values.
pub fn fit_scale(values: &[f32], samples: &[Sample]) -> f64 {
    let scores: Vec<f32> = samples.iter().map(|sample| sample.score).collect();
    let value = Feature::of_values(values);
    regress(&[value], &scores, &vec![0.0; scores.len()])[0].max(LEAST_SCALE) / value.size
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::Rules;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn weights_of_the_wrong_sign_and_scale_are_found_in_one_step() {
        let (truth, start) = ([100.0, 0.002, -30.0], [100.0, -0.05, 0.0]);
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let slopes = [1.0, 20_000.0, 1.0].map(|size: f32| {
            (0..100_000).map(|_| size * rng.random_range(-2.0..2.0)).collect::<Vec<f32>>()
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

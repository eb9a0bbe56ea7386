//! What a script makes of samples with some weights, and how far off it is.

use std::sync::Arc;

use plylab_engine::board::Side;
use plylab_script::{Differentiable, Slopes, Weights};
use rayon::prelude::*;

use super::loss;
use crate::samples::Sample;

/// The samples that a thread evaluates at a time. It is even, so that the sides keep their turns.
const CHUNK: usize = 1_024;

/// The side that a sample is judged for. Scripts need not be symmetric, so the sides take turns.
pub fn viewer(place: usize) -> Side {
    Side::BOTH[place % 2]
}

/// The script's value on each sample, for its [`viewer`], or nothing where it fails.
pub fn values(
    script: &Differentiable,
    weights: &Arc<Weights>,
    samples: &[Sample],
) -> Vec<Option<f32>> {
    let of_chunk = |chunk: &[Sample]| {
        script.slopes().at(weights, |slopes: &mut Slopes| {
            let value = |(place, Sample { position, ply, .. }): (usize, &Sample)| {
                slopes.take((position, *ply), viewer(place), |_, _| ()).map(|value| value as f32)
            };
            chunk.iter().enumerate().map(value).collect::<Vec<_>>()
        })
    };
    samples.par_chunks(CHUNK).flat_map_iter(of_chunk).collect()
}

/// The mean loss of the samples on which the script gives a value. `scale` is the log-odds for
/// each unit of that value.
pub fn mean_loss(
    script: &Differentiable,
    weights: &Arc<Weights>,
    scale: f32,
    samples: &[Sample],
) -> Option<f64> {
    let each = |(place, value): (usize, Option<f32>)| {
        Some(loss(scale * value?, samples[place].score_for(viewer(place))))
    };
    let losses: Vec<f64> =
        values(script, weights, samples).into_iter().enumerate().filter_map(each).collect();
    (!losses.is_empty()).then(|| losses.iter().sum::<f64>() / losses.len() as f64)
}

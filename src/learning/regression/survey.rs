//! How much a script's value depends on each of its weights, measured over some samples.

use std::cmp::Reverse;
use std::sync::Arc;

use plylab_engine::board::Side;
use plylab_script::{Differentiable, Weights};

use super::gradients::Gradient;
use crate::samples::Sample;

/// A weight is stepped as if its slope were at least this share of its table's usual one. In a
/// network a small slope soon grows.
const LEAST_SLOPE: f32 = 0.25;
/// A weight is common if at least one sample in this many uses it.
const COMMON_ONE_IN: usize = 10;
/// Of the common weights, only this many of the most used are kept.
const MOST_COMMON: usize = 48;

pub struct Survey {
    /// Each weight's usual slope, where it has one.
    pub slopes: Vec<f32>,
    /// The largest of the tables' usual slopes.
    pub largest: Option<f32>,
    /// How many weights a sample uses, on average.
    pub uses: f32,
    /// The weights that most samples use.
    pub common: Vec<u32>,
    /// The usual slope of the value in a unit of a layer, if it depends on any.
    pub unit_slope: Option<f32>,
}

#[derive(Clone, Copy, Default)]
struct WeightUsage {
    squares: f64,
    count: u32,
}

impl WeightUsage {
    fn add(&mut self, slope: f32) {
        self.squares += f64::from(slope).powi(2);
        self.count += 1;
    }

    fn slope(&self) -> Option<f64> {
        (self.count > 0).then(|| (self.squares / f64::from(self.count)).sqrt())
    }
}

impl Survey {
    pub fn take(script: &Differentiable, weights: &Arc<Weights>, samples: &[Sample]) -> Self {
        let mut usage = vec![WeightUsage::default(); weights.len()];
        let mut of_units = WeightUsage::default();
        script.slopes().at(weights, |slopes| {
            for (sample, &side) in samples.iter().zip(Side::BOTH.iter().cycle()) {
                let found = |weight, slope| usage[weight as usize].add(slope);
                if slopes.take((&sample.position, sample.ply), side, found).is_some() {
                    slopes.of_units(side).for_each(|slope| of_units.add(slope));
                }
            }
        });
        let tables = script.tables.iter().map(|table| &usage[table.span.clone()]);
        let usual: Vec<_> = tables
            .clone()
            .map(|it| geometric_mean(it.iter().filter_map(WeightUsage::slope)))
            .collect();
        let largest = usual.iter().flatten().copied().reduce(f32::max);
        let slopes = tables.zip(usual).flat_map(|(table, usual)| {
            let usual = usual.or(largest).unwrap_or(1.0);
            table.iter().map(move |it| {
                it.slope().map_or(usual, |own| (own as f32).max(LEAST_SLOPE * usual))
            })
        });
        let uses = usage.iter().map(|it| f64::from(it.count)).sum::<f64>() / samples.len() as f64;
        let common = most_used(&usage, samples.len());
        let unit_slope = of_units.slope().map(|slope| slope as f32);
        Self { slopes: slopes.collect(), largest, uses: (uses as f32).max(1.0), common, unit_slope }
    }

    /// The common weights' slopes in each sample, for the side to move.
    pub fn gradients(
        &self,
        script: &Differentiable,
        weights: &Arc<Weights>,
        samples: &[Sample],
    ) -> Vec<Gradient> {
        let mut columns = vec![vec![0.0; samples.len()]; self.common.len()];
        script.slopes().at(weights, |slopes| {
            for (row, Sample { position, ply, .. }) in samples.iter().enumerate() {
                slopes.take((position, *ply), position.turn, |weight, slope| {
                    if let Ok(column) = self.common.binary_search(&weight) {
                        columns[column][row] += slope;
                    }
                });
            }
        });
        columns.into_iter().map(|slopes| Gradient { slopes, is_linear: true }).collect()
    }
}

/// In the weights' own order.
fn most_used(usage: &[WeightUsage], samples: usize) -> Vec<u32> {
    let is_common =
        |&weight: &u32| usage[weight as usize].count as usize * COMMON_ONE_IN >= samples;
    let mut common: Vec<_> = (0..usage.len() as u32).filter(is_common).collect();
    common.sort_by_key(|&weight| Reverse(usage[weight as usize].count));
    common.truncate(MOST_COMMON);
    common.sort_unstable();
    common
}

fn geometric_mean(numbers: impl Iterator<Item = f64>) -> Option<f32> {
    let (sum, count) =
        numbers.fold((0.0, 0.0), |(sum, count), x| (sum + libm::log(x), count + 1.0));
    (count > 0.0).then(|| libm::exp(sum / count) as f32)
}

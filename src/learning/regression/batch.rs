//! The gradient of a batch of samples, taken in parts on several threads.

use std::sync::Arc;

use plylab_engine::board::Side;
use plylab_script::{Differentiable, Slopes, Weights};
use rayon::prelude::*;

use super::adam::LayerGradients;
use super::sigmoid;
use crate::samples::{Sample, Samples};

/// With more parts, threads would wait longer for each other than a batch takes.
pub const MOST_PARTS: usize = 8;

/// A sample's place, and in the lowest bit the side that it is judged for.
#[derive(Clone, Copy)]
pub struct Pick(u32);

impl Pick {
    pub fn new(place: usize, side: Side) -> Self {
        Self((place as u32) << 1 | side.index() as u32)
    }
}

pub struct Batch {
    parts: Vec<BatchPart>,
}

struct BatchPart {
    slopes: Slopes,
    samples: Vec<(Sample, Side)>,
    /// For each use of a weight outside layers: the weight, and its slope times the sample's error.
    uses: Vec<(u32, f32)>,
    layers: LayerGradients,
}

impl Batch {
    pub fn new(script: &Differentiable, parts: usize) -> Self {
        let part = |_| BatchPart {
            slopes: script.slopes(),
            samples: Vec::new(),
            uses: Vec::new(),
            layers: vec![Vec::new(); script.tables.len()],
        };
        Self { parts: (0..parts).map(part).collect() }
    }

    /// `scale` is the log-odds for each unit of the script's value.
    pub fn take_gradients(
        &mut self,
        (samples, picks): (&Samples, &[Pick]),
        weights: &Arc<Weights>,
        scale: f32,
    ) {
        self.parts.iter_mut().for_each(|part| part.uses.clear());
        let picks = picks.par_chunks(picks.len().div_ceil(self.parts.len()));
        self.parts.par_iter_mut().zip(picks).for_each(|(part, picks)| {
            part.fetch(samples, picks);
            part.take_gradients(weights, scale);
        });
    }

    /// In the order of the samples, however many parts there are.
    pub fn uses(&self) -> impl Iterator<Item = (usize, f32)> {
        let uses = self.parts.iter().flat_map(|part| &part.uses);
        uses.map(|&(weight, gradient)| (weight as usize, gradient))
    }

    /// The total over all the parts, which the caller must set to zero.
    pub fn of_layers(&mut self) -> &mut LayerGradients {
        let (first, others) = self.parts.split_first_mut().expect("a batch has a part");
        for other in others {
            for (totals, table) in first.layers.iter_mut().zip(&mut other.layers) {
                totals.resize(totals.len().max(table.len()), 0.0);
                totals.iter_mut().zip(table).for_each(|(total, it)| *total += std::mem::take(it));
            }
        }
        &mut first.layers
    }
}

impl BatchPart {
    fn fetch(&mut self, samples: &Samples, picks: &[Pick]) {
        // In a loop this short, the samples' cache misses overlap.
        picks.iter().for_each(|&Pick(pick)| samples.touch(pick as usize >> 1));
        let view = |&Pick(pick)| (samples.get(pick as usize >> 1), Side::BOTH[pick as usize & 1]);
        self.samples.extend(picks.iter().map(view));
    }

    fn take_gradients(&mut self, weights: &Arc<Weights>, scale: f32) {
        let Self { slopes, samples, uses, layers } = self;
        slopes.at(weights, |slopes| {
            for (sample, side) in samples.drain(..) {
                let first = uses.len();
                let found = |weight, slope| uses.push((weight, slope));
                if let Some(value) = slopes.take((&sample.position, sample.ply), side, found) {
                    let error = sample.score_for(side) - sigmoid(scale * value as f32);
                    uses[first..].iter_mut().for_each(|(_, slope)| *slope *= error);
                    slopes.add_of_layers(side, scale * error, layers);
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::Rules;
    use plylab_script::{Heuristic, Library, Script, Setup};

    use super::*;

    #[test]
    fn parts_add_up_to_the_whole_and_leave_nothing_for_the_next_batch() {
        let rules = Rules::default();
        let source = Library::for_tests().named(rules.kind(), "network").unwrap().source();
        let heuristic =
            Heuristic::new(&Script::load(source, &rules).unwrap(), &rules, &Setup::default());
        let script = Differentiable::new(&heuristic.unwrap()).unwrap();
        let (weights, mut samples) = (script.weights(script.start.clone()), Samples::new(&rules));
        for (position, ply) in rules.random_positions(1).take(50) {
            samples.push(Sample { position, ply, score: (ply % 3) as f32 / 2.0 });
        }
        let picks: Vec<_> = (0..50).map(|place| Pick::new(place, Side::BOTH[place % 2])).collect();
        let [whole, in_parts] = [1, 4].map(|parts| {
            let mut batch = Batch::new(&script, parts);
            // The last batch of a pass may be too short to give every part a sample.
            [&picks[..], &picks[..2]].map(|picks| {
                batch.take_gradients((&samples, picks), &weights, 1.0);
                batch.of_layers().iter_mut().flatten().map(std::mem::take).collect::<Vec<_>>()
            })
        });
        for (whole, in_parts) in whole.iter().zip(&in_parts) {
            assert_eq!([whole.len(), in_parts.len()], [script.start.len(); 2]);
            assert!(whole.iter().any(|gradient| gradient.abs() > 0.01));
            assert!(whole.iter().zip(in_parts).all(|(a, b)| (a - b).abs() < 1e-4));
        }
    }
}

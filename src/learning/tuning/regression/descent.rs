//! The regression's solution for a script's `weights` tables, by Adagrad on the script's own slopes.
//!
//! Steps are measured in log-odds, so no setting depends on a script's scale. A batch's slopes are
//! taken on all threads but added up in order, so the result does not depend on the threads.

use std::sync::Arc;

use plylab_engine::board::Side;
use plylab_engine::search::Interrupt;
use plylab_script::{Differentiable, Slopes};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::survey::Survey;
use super::{chance, fit_scale, loss, solve};
use crate::tuning::gradients::{Gradients, typical_size};
use crate::tuning::samples::{Sample, Samples};

/// The log-odds that a step moves a sample by, at most and about.
const RATE: f32 = 0.3;
/// Counted among every weight's squared pulls, so that one sample does not decide a rare pattern.
const PRIOR: f32 = 1.0;
/// A pass takes about so many steps, if its batches are within these sizes.
const STEPS: usize = 1_000;
const BATCH: (usize, usize) = (32, 1_024);
/// More threads would wait longer for each other than a batch takes.
const MOST_WORKERS: usize = 8;

#[derive(Clone)]
pub struct Descent<'a> {
    script: &'a Differentiable,
    weights: Arc<Vec<f32>>,
    records: Vec<Record>,
    /// The uses of weights in a usual sample.
    uses: f32,
    /// The log-odds for each unit of the script's value, once that has been measured.
    pub scale: Option<f32>,
}

/// What is known of one weight.
#[derive(Clone, Copy)]
struct Record {
    /// The present batch's errors, each times its slope.
    pull: f32,
    /// The squares of earlier batches' pulls, measured in `slope`.
    squares: f32,
    /// Its usual slope, where it has one.
    slope: f32,
}

/// One thread's part of a batch.
struct Worker {
    slopes: Slopes,
    samples: Vec<(Sample, Side)>,
    pulls: Vec<(u32, f32)>,
}

impl<'a> Descent<'a> {
    /// Goes on from these weights, and from what [`Self::squares`] gave, if anything.
    pub fn new(
        script: &'a Differentiable,
        weights: Vec<f32>,
        squares: &[f32],
        scale: Option<f32>,
    ) -> Self {
        let record =
            |place| Record { pull: 0.0, squares: *squares.get(place).unwrap_or(&0.0), slope: 1.0 };
        let records = (0..weights.len()).map(record).collect();
        Self { script, weights: Arc::new(weights), records, uses: 1.0, scale }
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// How hard each weight has been pulled; 0 for one that never was.
    pub fn squares(&self) -> Vec<f32> {
        self.records.iter().map(|record| record.squares).collect()
    }

    /// Lets earlier passes count for less, so that steps grow again when the samples change.
    pub fn fade(&mut self, share: f32) {
        for record in self.records.iter_mut().filter(|record| record.squares > 1e-6) {
            record.squares *= share;
        }
    }

    /// Gets ready for passes over samples like these, of which one game gave `alike`. The `values`
    /// are the script's at the present weights.
    pub fn prepare(&mut self, samples: &[Sample], values: Vec<f32>, alike: f64) {
        let survey = Survey::take(self.script, &self.weights, samples);
        self.records
            .iter_mut()
            .zip(&survey.slopes)
            .for_each(|(record, &slope)| record.slope = slope);
        self.uses = survey.uses;
        if typical_size(&values).is_none() {
            // A script that is zero everywhere has no scale yet. Its weights become log-odds.
            self.scale.get_or_insert(1.0 / survey.largest.unwrap_or(1.0));
        } else {
            self.scale = Some(fit_scale(&values, samples) as f32);
            self.solve_common(&survey, samples, values, alike);
        }
    }

    /// The weights that most samples use, such as a man's, are much alike, and small steps would
    /// take long to tell them apart. They are solved for, if that gains more than luck would.
    fn solve_common(&mut self, survey: &Survey, samples: &[Sample], values: Vec<f32>, alike: f64) {
        let by_tunable = survey.gradients(self.script, &self.weights, samples);
        let (changes, scale) = solve(&Gradients { values, by_tunable }, samples, alike);
        let (loss, before) = (self.loss(samples), (self.weights.clone(), self.scale));
        for (&weight, change) in survey.common.iter().zip(changes) {
            Arc::make_mut(&mut self.weights)[weight as usize] += change as f32;
        }
        self.scale = Some(scale as f32);
        let luck = 2.0 * alike * survey.common.len() as f64 / samples.len() as f64;
        if !self.loss(samples).zip(loss).is_some_and(|(now, was)| now < was * (1.0 - luck)) {
            (self.weights, self.scale) = before;
        }
    }

    /// Learns from every sample once, each as one side or the other sees it, with a `share` of
    /// the usual step.
    pub fn pass(
        &mut self,
        samples: &Samples,
        share: f32,
        dice: &mut ChaCha8Rng,
        interrupt: &Interrupt,
    ) {
        let scale = self.scale.expect("it is prepared first");
        let side = |place| (place as u32) << 1 | u32::from(dice.random::<bool>());
        let mut order: Vec<u32> = (0..samples.count()).map(side).collect();
        order.shuffle(dice);
        let worker =
            |_| Worker { slopes: self.script.slopes(), samples: Vec::new(), pulls: Vec::new() };
        let mut workers: Vec<_> =
            (0..rayon::current_num_threads().min(MOST_WORKERS)).map(worker).collect();
        let batches = order.chunks((order.len() / STEPS).clamp(BATCH.0, BATCH.1));
        for batch in batches.take_while(|_| !interrupt.is_raised()) {
            let parts = batch.par_chunks(batch.len().div_ceil(workers.len()));
            workers.par_iter_mut().zip(parts).for_each(|(worker, part)| {
                worker.fetch(samples, part);
                worker.take_pulls(&self.weights, scale);
            });
            self.step(&mut workers, RATE * share / (self.uses.sqrt() * scale));
        }
    }

    fn step(&mut self, workers: &mut [Worker], rate: f32) {
        for &(weight, pull) in workers.iter().flat_map(|worker| &worker.pulls) {
            self.records[weight as usize].pull += pull;
        }
        let weights = Arc::make_mut(&mut self.weights);
        for (weight, _) in workers.iter_mut().flat_map(|worker| worker.pulls.drain(..)) {
            let record = &mut self.records[weight as usize];
            let pull = std::mem::take(&mut record.pull) / record.slope;
            let squares = record.squares + pull * pull;
            let moved =
                weights[weight as usize] + rate * pull / (record.slope * (PRIOR + squares).sqrt());
            if squares.is_finite() && moved.is_finite() {
                (record.squares, weights[weight as usize]) = (squares, moved);
            }
        }
    }

    /// The mean loss, from both sides, of the samples on which the script gives a value.
    pub fn loss(&self, samples: &[Sample]) -> Option<f64> {
        let scale = self.scale?;
        let losses = samples.par_chunks(BATCH.1).flat_map_iter(|part| {
            let of = |slopes: &mut Slopes, (sample, &side): (&Sample, &Side)| {
                let value = slopes.take((&sample.position, sample.ply), side, |_, _| ())?;
                Some(loss(scale * value as f32, sample.score_for(side)))
            };
            let views = part.iter().zip(Side::BOTH.iter().cycle());
            self.script.slopes().at(&self.weights, |slopes| {
                views.filter_map(|view| of(slopes, view)).collect::<Vec<_>>()
            })
        });
        let losses: Vec<f64> = losses.collect();
        (!losses.is_empty()).then(|| losses.iter().sum::<f64>() / losses.len() as f64)
    }
}

impl Worker {
    /// In a loop of its own, so that the waits for memory overlap.
    fn fetch(&mut self, samples: &Samples, part: &[u32]) {
        let view =
            |&entry: &u32| (samples.get(entry as usize >> 1), Side::BOTH[entry as usize & 1]);
        self.samples.extend(part.iter().map(view));
    }

    fn take_pulls(&mut self, weights: &Arc<Vec<f32>>, scale: f32) {
        let Self { slopes, samples, pulls } = self;
        slopes.at(weights, |slopes| {
            for (sample, side) in samples.drain(..) {
                let first = pulls.len();
                let found = |weight, slope| pulls.push((weight, slope));
                if let Some(value) = slopes.take((&sample.position, sample.ply), side, found) {
                    let error = sample.score_for(side) - chance(scale * value as f32);
                    pulls[first..].iter_mut().for_each(|(_, slope)| *slope *= error);
                }
            }
        });
    }
}

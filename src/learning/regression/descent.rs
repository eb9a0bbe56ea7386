//! Fits a script's `weights` tables by stochastic gradient descent, with Adagrad's step sizes.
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

use super::gradients::{Gradients, typical_size};
use super::survey::Survey;
use super::{fit_scale, mean_loss, sigmoid, solve};
use crate::samples::{Sample, Samples};

/// Learning rate: roughly the largest change in a sample's log-odds per step.
const LEARNING_RATE: f32 = 0.3;
/// Added to each weight's squared gradients, so that one sample cannot decide a rare pattern.
const PRIOR: f32 = 1.0;
/// Batches are sized for about this many steps in a pass, within the limits of `BATCH`.
const STEPS: usize = 1_000;
const BATCH: (usize, usize) = (32, 1_024);
/// More threads would wait longer for each other than a batch takes.
const MOST_WORKERS: usize = 8;

#[derive(Clone)]
pub struct Descent<'a> {
    script: &'a Differentiable,
    weights: Arc<Vec<f32>>,
    states: Vec<WeightState>,
    /// How many weights a sample uses, on average.
    uses: f32,
    /// The log-odds for each unit of the script's value, once that has been measured.
    pub scale: Option<f32>,
}

/// Adagrad's state for one weight.
#[derive(Clone, Copy)]
struct WeightState {
    /// The sum, over the present batch, of each sample's error times its slope in this weight.
    gradient: f32,
    /// The sum of earlier batches' squared gradients, in units of `slope`.
    squares: f32,
    /// The typical size of its slope, in the samples that use it.
    slope: f32,
}

/// One thread's part of a batch.
struct GradientWorker {
    slopes: Slopes,
    samples: Vec<(Sample, Side)>,
    gradients: Vec<(u32, f32)>,
}

impl<'a> Descent<'a> {
    /// Goes on from these weights, and from what [`Self::squares`] gave, if anything.
    pub fn new(
        script: &'a Differentiable,
        weights: Vec<f32>,
        squares: &[f32],
        scale: Option<f32>,
    ) -> Self {
        let state = |place| WeightState {
            gradient: 0.0,
            squares: *squares.get(place).unwrap_or(&0.0),
            slope: 1.0,
        };
        let states = (0..weights.len()).map(state).collect();
        Self { script, weights: Arc::new(weights), states, uses: 1.0, scale }
    }

    pub fn weights(&self) -> &Arc<Vec<f32>> {
        &self.weights
    }

    /// Each weight's sum of squared gradients; 0 for one that has never had a gradient.
    pub fn squares(&self) -> Vec<f32> {
        self.states.iter().map(|state| state.squares).collect()
    }

    /// Lets earlier passes count for less, so that steps grow again when the samples change.
    pub fn decay(&mut self, share: f32) {
        for state in self.states.iter_mut().filter(|state| state.squares > 1e-6) {
            state.squares *= share;
        }
    }

    /// Measures the slopes and the scale, before passes over samples like these. The `values` are
    /// the script's at the present weights.
    pub fn prepare(&mut self, samples: &[Sample], values: Vec<f32>, samples_a_game: f64) {
        let survey = Survey::take(self.script, &self.weights, samples);
        self.states.iter_mut().zip(&survey.slopes).for_each(|(state, &slope)| state.slope = slope);
        self.uses = survey.uses;
        if typical_size(&values).is_none() {
            // A script that is zero everywhere has no scale yet. Its weights become log-odds.
            self.scale.get_or_insert(1.0 / survey.largest.unwrap_or(1.0));
        } else {
            self.scale = Some(fit_scale(&values, samples) as f32);
            self.solve_common(&survey, samples, values, samples_a_game);
        }
    }

    /// The weights that most samples use, such as a man's value, are strongly correlated, and
    /// gradient steps separate them slowly. So they are solved for by Newton's method, and the
    /// solution is kept if it lowers the loss by more than luck would.
    fn solve_common(
        &mut self,
        survey: &Survey,
        samples: &[Sample],
        values: Vec<f32>,
        samples_a_game: f64,
    ) {
        let by_tunable = survey.gradients(self.script, &self.weights, samples);
        let (changes, scale) = solve(&Gradients { values, by_tunable }, samples, samples_a_game);
        let (loss, before) = (self.loss(samples), (self.weights.clone(), self.scale));
        for (&weight, change) in survey.common.iter().zip(changes) {
            Arc::make_mut(&mut self.weights)[weight as usize] += change as f32;
        }
        self.scale = Some(scale as f32);
        let luck = 2.0 * samples_a_game * survey.common.len() as f64 / samples.len() as f64;
        if !self.loss(samples).zip(loss).is_some_and(|(now, was)| now < was * (1.0 - luck)) {
            (self.weights, self.scale) = before;
        }
    }

    /// Learns from every sample once, each seen from a random side, with a `share` of the usual
    /// learning rate.
    pub fn pass(
        &mut self,
        samples: &Samples,
        share: f32,
        rng: &mut ChaCha8Rng,
        interrupt: &Interrupt,
    ) {
        let scale = self.scale.expect("it is prepared first");
        let side = |place| (place as u32) << 1 | u32::from(rng.random::<bool>());
        let mut order: Vec<u32> = (0..samples.count()).map(side).collect();
        order.shuffle(rng);
        let worker = |_| GradientWorker {
            slopes: self.script.slopes(),
            samples: Vec::new(),
            gradients: Vec::new(),
        };
        let mut workers: Vec<_> =
            (0..rayon::current_num_threads().min(MOST_WORKERS)).map(worker).collect();
        let batches = order.chunks((order.len() / STEPS).clamp(BATCH.0, BATCH.1));
        for batch in batches.take_while(|_| !interrupt.is_raised()) {
            let parts = batch.par_chunks(batch.len().div_ceil(workers.len()));
            workers.par_iter_mut().zip(parts).for_each(|(worker, part)| {
                worker.fetch(samples, part);
                worker.take_gradients(&self.weights, scale);
            });
            self.step(&mut workers, LEARNING_RATE * share / (self.uses.sqrt() * scale));
        }
    }

    fn step(&mut self, workers: &mut [GradientWorker], rate: f32) {
        for &(weight, gradient) in workers.iter().flat_map(|worker| &worker.gradients) {
            self.states[weight as usize].gradient += gradient;
        }
        let weights = Arc::make_mut(&mut self.weights);
        for (weight, _) in workers.iter_mut().flat_map(|worker| worker.gradients.drain(..)) {
            let state = &mut self.states[weight as usize];
            let gradient = std::mem::take(&mut state.gradient) / state.slope;
            let squares = state.squares + gradient * gradient;
            let moved = weights[weight as usize]
                + rate * gradient / (state.slope * (PRIOR + squares).sqrt());
            if squares.is_finite() && moved.is_finite() {
                (state.squares, weights[weight as usize]) = (squares, moved);
            }
        }
    }

    fn loss(&self, samples: &[Sample]) -> Option<f64> {
        mean_loss(self.script, &self.weights, self.scale?, samples)
    }
}

impl GradientWorker {
    /// Copies its samples in a loop of their own, so that their cache misses overlap.
    fn fetch(&mut self, samples: &Samples, part: &[u32]) {
        let view =
            |&entry: &u32| (samples.get(entry as usize >> 1), Side::BOTH[entry as usize & 1]);
        self.samples.extend(part.iter().map(view));
    }

    fn take_gradients(&mut self, weights: &Arc<Vec<f32>>, scale: f32) {
        let Self { slopes, samples, gradients } = self;
        slopes.at(weights, |slopes| {
            for (sample, side) in samples.drain(..) {
                let first = gradients.len();
                let found = |weight, slope| gradients.push((weight, slope));
                if let Some(value) = slopes.take((&sample.position, sample.ply), side, found) {
                    let error = sample.score_for(side) - sigmoid(scale * value as f32);
                    gradients[first..].iter_mut().for_each(|(_, slope)| *slope *= error);
                }
            }
        });
    }
}

//! Fits a script's `weights` tables by stochastic gradient descent.
//!
//! A network's layers take [`Adam`]'s steps, and all other weights take Adagrad's. Those are measured
//! in log-odds, so no setting depends on a script's scale. Nor does the result depend on the threads.

use std::sync::Arc;

use plylab_engine::board::Side;
use plylab_engine::search::Interrupt;
use plylab_script::{Differentiable, Weights};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::adam::Adam;
use super::batch::{Batch, MOST_PARTS, Pick};
use super::gradients::{Gradients, typical_size};
use super::survey::Survey;
use super::{fit_scale, mean_loss, solve};
use crate::samples::{Sample, Samples};

/// Learning rate: roughly the largest change in a sample's log-odds per step.
const LEARNING_RATE: f32 = 0.3;
/// Added to each weight's squared gradients, so that one sample cannot decide a rare pattern.
const PRIOR: f32 = 1.0;
/// Batches are sized for about this many steps in a pass, within the limits of `BATCH`.
const STEPS: usize = 1_000;
const BATCH: (usize, usize) = (32, 1_024);
/// Each step goes over all the weights of the layers, so a network's batches are larger.
const NETWORK_BATCH: (usize, usize) = (128, 4_096);
/// The fewest samples in a part of a network's batch. Each part adds up its own floats, so the
/// parts are cut by the batch's size, and not by the threads.
const NETWORK_PART: usize = 1_024;
/// A network learns more slowly than a table, and is given this many times the passes.
const NETWORK_PASSES: usize = 3;

#[derive(Clone)]
pub struct Descent<'a> {
    script: &'a Differentiable,
    weights: Arc<Weights>,
    states: Vec<WeightState>,
    /// How many weights a sample uses, on average.
    uses: f32,
    is_network: bool,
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
        Self {
            script,
            weights: script.weights(weights),
            states,
            uses: 1.0,
            is_network: false,
            scale,
        }
    }

    pub fn weights(&self) -> &Arc<Weights> {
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

    /// Whether the script's value depends on a layer in any of these samples.
    pub fn uses_layers(&self, samples: &[Sample]) -> bool {
        Survey::take(self.script, &self.weights, samples).unit_slope.is_some()
    }

    /// Measures the slopes and the scale, before passes over samples like these. The `values` are
    /// the script's at the present weights.
    pub fn prepare(&mut self, samples: &[Sample], values: Vec<f32>, samples_a_game: f64) {
        let survey = Survey::take(self.script, &self.weights, samples);
        self.states.iter_mut().zip(&survey.slopes).for_each(|(state, &slope)| state.slope = slope);
        self.uses = survey.uses;
        self.is_network = survey.unit_slope.is_some();
        if let Some(slope) = survey.unit_slope {
            // A network can take on any scale, so it is set once. It learns best if its outputs are
            // log-odds, unless the rest of the script is surer than the games allow.
            self.scale.get_or_insert_with(|| match typical_size(&values) {
                Some(_) => (fit_scale(&values, samples) as f32).min(1.0 / slope),
                None => 1.0 / slope,
            });
        } else if typical_size(&values).is_none() {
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
            Arc::make_mut(&mut self.weights).numbers_mut()[weight as usize] += change as f32;
        }
        self.scale = Some(scale as f32);
        let luck = 2.0 * samples_a_game * survey.common.len() as f64 / samples.len() as f64;
        if !self.loss(samples).zip(loss).is_some_and(|(now, was)| now < was * (1.0 - luck)) {
            (self.weights, self.scale) = before;
        }
    }

    /// Learns from every sample in each of so many `passes`, with a `share` of the usual learning
    /// rate. Each time a sample is seen from a random side.
    pub fn descend(
        &mut self,
        samples: &Samples,
        (passes, share): (usize, f32),
        rng: &mut ChaCha8Rng,
        interrupt: &Interrupt,
    ) {
        let (scale, tables) = (self.scale.expect("it is prepared first"), &self.script.tables);
        let (passes, size, parts) = if self.is_network {
            let size = (samples.count() / STEPS).clamp(NETWORK_BATCH.0, NETWORK_BATCH.1);
            (NETWORK_PASSES * passes, size, size / NETWORK_PART)
        } else {
            let size = (samples.count() / STEPS).clamp(BATCH.0, BATCH.1);
            (passes, size, rayon::current_num_threads())
        };
        let mut batch = Batch::new(self.script, parts.clamp(1, MOST_PARTS));
        let mut adam = Adam::new(tables.len(), passes * samples.count().div_ceil(size), share);
        let rate = LEARNING_RATE * share / (self.uses.sqrt() * scale);
        for _ in (0..passes).take_while(|_| !interrupt.is_raised()) {
            let pick = |place| Pick::new(place, Side::BOTH[usize::from(rng.random::<bool>())]);
            let mut picks: Vec<_> = (0..samples.count()).map(pick).collect();
            picks.shuffle(rng);
            for picks in picks.chunks(size).take_while(|_| !interrupt.is_raised()) {
                batch.take_gradients((samples, picks), &self.weights, scale);
                self.adagrad_step(&batch, rate);
                let weights = Arc::make_mut(&mut self.weights).numbers_mut();
                adam.step(tables, weights, batch.of_layers());
            }
        }
        for (table, moved) in tables.iter().zip(adam.moved()) {
            let states = self.states[table.span.clone()].iter_mut().zip(moved);
            for (state, _) in states.filter(|&(_, has_moved)| has_moved) {
                state.squares = state.squares.max(f32::MIN_POSITIVE);
            }
        }
    }

    fn adagrad_step(&mut self, batch: &Batch, rate: f32) {
        batch.uses().for_each(|(weight, gradient)| self.states[weight].gradient += gradient);
        let weights = Arc::make_mut(&mut self.weights).numbers_mut();
        batch.uses().for_each(|(weight, _)| {
            let state = &mut self.states[weight];
            let gradient = std::mem::take(&mut state.gradient) / state.slope;
            let squares = state.squares + gradient * gradient;
            let moved =
                weights[weight] + rate * gradient / (state.slope * (PRIOR + squares).sqrt());
            if squares.is_finite() && moved.is_finite() {
                (state.squares, weights[weight]) = (squares, moved);
            }
        });
    }

    fn loss(&self, samples: &[Sample]) -> Option<f64> {
        mean_loss(self.script, &self.weights, self.scale?, samples)
    }
}

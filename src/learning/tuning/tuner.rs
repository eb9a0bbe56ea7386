//! Tuning by play, in rounds.
//!
//! Each round plays batches of SPSA. Their games also feed a regression, which proposes values of
//! its own, and a match decides whether those replace SPSA's. The regression takes long steps and
//! handles hundreds of weights. SPSA needs only game results, so it can tune thresholds as well.

use anyhow::{Context, Result, ensure};
use plylab_common::text::{counted, grouped, quoted_list};
use plylab_engine::board::Position;
use plylab_experiment::record::TuningRecord;
use plylab_experiment::{Event, Outlook};
use plylab_play::Entrant;
use plylab_script::Heuristic;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::differences;
use super::probe::FailureProbe;
use super::spsa::{Perturbation, step_sizes};
use super::state::TuningState;
use super::tunables::Tunables;
use crate::pipeline::{
    Checkpoint, CheckpointReader, Improver, LoadText, Snapshot, Sparring, StepEnd, play_off,
    test_pairs,
};
use crate::regression::{self, Gradients, values_of};
use crate::samples::Sample;

const BATCH_PAIRS: u64 = 64;
/// The most slopes held at once, over all tunables and samples.
const MOST_SLOPES: usize = 60_000_000;
const MOST_SAMPLES: usize = 600_000;
const SAMPLES_A_GAME: usize = 20;
/// The positions from random games that size the first steps, and that each version is probed on.
const RANDOM_POSITIONS: usize = 2_000;

/// How a budget of games is divided.
#[derive(Clone, Copy, Debug)]
struct TuningPlan {
    rounds: u64,
    batches: u64,
    batch_pairs: u64,
    /// The match between the regression's values and SPSA's, at the end of a round.
    trial_pairs: u64,
}

impl TuningPlan {
    fn new(games: u64) -> Self {
        let rounds = (games / 1_000).clamp(1, 6);
        let pairs = games / 2 / rounds;
        let learning = pairs - pairs / 6;
        let batches = learning.div_ceil(BATCH_PAIRS);
        let batch_pairs = learning / batches;
        Self { rounds, batches, batch_pairs, trial_pairs: pairs - batches * batch_pairs }
    }

    fn games(self) -> u64 {
        2 * self.rounds * (self.batches * self.batch_pairs + self.trial_pairs)
    }

    /// Each round's match against the original, which is played on top of the budget.
    fn test_pairs(self) -> u64 {
        if self.rounds > 1 { test_pairs(self.games(), self.rounds) } else { 0 }
    }
}

pub struct Tuner<'a> {
    tunables: Tunables,
    original: Entrant,
    load: LoadText<'a>,
    probe: FailureProbe<'a>,
    positions: Vec<(Position, u32)>,
    plan: TuningPlan,
    sparring: Sparring<'a>,
    seed: u64,
}

impl<'a> Tuner<'a> {
    /// Leaves out the numbers that cannot be moved safely, and says what it will tune.
    pub fn new(
        mut tunables: Tunables,
        load: LoadText<'a>,
        sparring: Sparring<'a>,
        games: u64,
        seed: u64,
    ) -> Result<Self> {
        let original = load(tunables.text())?;
        let heuristic = &original.searcher().context("only a script can be tuned")?.heuristic;
        let positions: Vec<_> =
            heuristic.rules().random_positions(seed).take(RANDOM_POSITIONS).collect();
        let probe = FailureProbe::new(heuristic, &positions, load);
        ensure!(
            probe.player(&tunables.write(&tunables.starts())).is_some(),
            "the script fails once its numbers are moved into the ranges that --bound gives"
        );
        let fragile = sparring.runner.install(|| probe.fragile(&tunables));
        tunables.leave_alone(&fragile)?;
        if !tunables.left_alone().is_empty() {
            let names = quoted_list(tunables.left_alone());
            sparring.listener.note(&format!("Left alone, since a nudge makes calls fail: {names}"));
        }
        let plan = TuningPlan::new(games);
        let games = counted(plan.games(), "game");
        sparring.listener.note(&format!("Tuning, over {games}: {}", tunables.listing()));
        Ok(Self { tunables, original, load, probe, positions, plan, sparring, seed })
    }

    fn play_batch(&self, state: &mut TuningState) -> Result<()> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(state.games);
        let perturbation = Perturbation::draw(&self.tunables, &state.steps, &mut rng);
        let [plus, minus] = perturbation.plus_and_minus(&state.values);
        let (plus, minus) = self
            .sparring
            .runner
            .install(|| rayon::join(|| self.repair(state, &plus), || self.repair(state, &minus)));
        let (score, samples) = self.play([&plus?.1, &minus?.1], state, self.plan.batch_pairs)?;
        let mut moved = state.values.clone();
        let progress = state.games as f64 / self.plan.games() as f64;
        perturbation.update(&self.tunables, &mut moved, score, progress);
        state.values = self.repair(state, &moved)?.0;
        state.samples.extend(samples);
        state.batch += 1;
        state.advance(2 * self.plan.batch_pairs);
        Ok(())
    }

    fn close_round(&self, state: &mut TuningState) -> Result<()> {
        let mut gradients = self.gradients(&state.values, &state.samples);
        let fitted = self.repair(state, &self.fit(state, &gradients))?;
        let present = self.repair(state, &state.values)?;
        let (trial, _) = self.play([&fitted.1, &present.1], state, self.plan.trial_pairs)?;
        let (values, player) = if trial > 0.5 { fitted } else { present };
        let (test, _) =
            self.sparring.play([&player, &self.original], 0, self.plan.test_pairs(), 0)?;

        // The old slopes are kept: they change little, and are far slower to measure than values.
        let heuristic = self.heuristic(&values);
        if let Some(new) = heuristic.and_then(|it| values_of(&it, &state.samples).ok()) {
            gradients.values = new;
        }
        state.steps = step_sizes(&gradients, &self.tunables, &values);
        state.samples.clear();
        state.round += 1;
        state.batch = 0;
        Snapshot { round: state.round, score: test.score().value, numbers: values.clone() }
            .keep_if_best(&mut state.best);
        state.values = values;
        state.advance(2 * self.plan.trial_pairs);
        Ok(())
    }

    /// The values that the regression proposes.
    fn fit(&self, state: &TuningState, gradients: &Gradients) -> Vec<f64> {
        let changes = self.sparring.runner.install(|| regression::fit(gradients, &state.samples));
        // Later rounds go part of the way, and so average out the luck of each round's games.
        let share = (2.0 / (state.round + 1) as f64).min(1.0);
        let numbers = self.tunables.all().iter().zip(&state.values).zip(changes);
        numbers
            .map(|((tunable, value), change)| {
                tunable.bounded(tunable.literal(*value).as_f64() + share * change)
            })
            .collect()
    }

    fn gradients(&self, values: &[f64], samples: &[Sample]) -> Gradients {
        let build = |values: &[f64]| self.heuristic(values);
        self.sparring
            .runner
            .install(|| differences::gradients(&self.tunables, values, samples, build))
    }

    /// Nothing for values with which calls fail.
    fn heuristic(&self, values: &[f64]) -> Option<Heuristic> {
        Some(self.probe.player(&self.tunables.write(values))?.searcher()?.heuristic.clone())
    }

    /// Goes from the present values to the `wanted` ones, as far as no call fails.
    fn repair(&self, state: &TuningState, wanted: &[f64]) -> Result<(Vec<f64>, Entrant)> {
        self.probe.repair(&self.tunables, &state.values, wanted).context(
            "the script fails with the numbers reached so far; give another --out to start again",
        )
    }

    /// The first player's score, and samples from the games.
    fn play(
        &self,
        players: [&Entrant; 2],
        state: &TuningState,
        pairs: u64,
    ) -> Result<(f64, Vec<Sample>)> {
        let room = MOST_SAMPLES.min(MOST_SLOPES / self.tunables.all().len());
        let games_a_round = 2 * self.plan.batches * self.plan.batch_pairs;
        let samples_a_game = (room / games_a_round as usize).clamp(1, SAMPLES_A_GAME);
        let (results, samples) =
            self.sparring.play(players, state.games / 2, pairs, samples_a_game)?;
        Ok((results.score().value, samples))
    }
}

impl Improver for Tuner<'_> {
    type State = TuningState;
    /// The record, and the tuned script's text.
    type Outcome = (TuningRecord, String);

    fn key(&self) -> Value {
        let tunables = self.tunables.all().iter().map(|each| (&each.name, each.bounds()));
        json!({
            "matches": self.sparring.key(&self.original),
            "tunables": tunables.collect::<Vec<_>>(),
            "games": self.plan.games(),
            "seed": self.seed,
        })
    }

    fn start(&mut self) -> Result<TuningState> {
        let values = self.tunables.starts();
        let unlabelled = |&(position, ply): &(Position, u32)| Sample { position, ply, score: 0.5 };
        let samples: Vec<_> = self.positions.iter().map(unlabelled).collect();
        let steps = step_sizes(&self.gradients(&values, &samples), &self.tunables, &values);
        let mut state = TuningState { values, steps, ..TuningState::default() };
        state.advance(0);
        Ok(state)
    }

    fn read(&mut self, stored: CheckpointReader<'_>) -> Result<TuningState> {
        TuningState::read(&stored, self.sparring.openings.rules(), &self.tunables)
    }

    fn save(&self, state: &TuningState, checkpoint: &Checkpoint) -> Result<()> {
        checkpoint.save_with_samples(state, &state.samples, self.sparring.openings.rules())
    }

    fn position(&self, state: &TuningState) -> String {
        format!("with {} of {} played", grouped(state.games), counted(self.plan.games(), "game"))
    }

    fn announce(&self, state: &TuningState) {
        let tests = 2 * self.plan.test_pairs() * self.plan.rounds.saturating_sub(state.round);
        let games = self.plan.games().saturating_sub(state.games) + tests;
        self.sparring.listener.hear(Event::Began { games, outlook: Outlook::Unknown });
    }

    fn is_finished(&self, state: &TuningState) -> bool {
        state.round >= self.plan.rounds
    }

    fn step(&self, state: &mut TuningState) -> Result<StepEnd> {
        if state.batch < self.plan.batches {
            self.play_batch(state).map(|()| StepEnd::MidRound)
        } else {
            self.close_round(state).map(|()| StepEnd::EndOfRound)
        }
    }

    fn finish(&self, mut state: TuningState) -> Result<Self::Outcome> {
        let load = |values: &[f64]| (self.load)(&self.tunables.write(values));
        let best = state.best.take();
        let earlier = play_off(best, &state.values, load, &self.sparring, self.plan.games())?;
        let values = earlier.as_ref().map_or(&state.values, |earlier| &earlier.numbers);
        let best_round = earlier.as_ref().map(|earlier| earlier.round);
        let record = TuningRecord { best_round, ..state.record(&self.tunables, values) };
        Ok((record, self.tunables.write(values)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rounds_keep_to_the_budget() {
        for games in [2, 4, 30, 998, 2_002, 30_000, 1_000_000] {
            let played = TuningPlan::new(games).games();
            assert!(played <= games && played + 12 > games, "{played} of {games}");
        }
    }
}

//! Training, in rounds: gather positions, fit the weights to them, and test the result.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use plylab_common::text::{counted, grouped};
use plylab_engine::endgames::Oracle;
use plylab_experiment::record::{TrainedRound, TrainedTable, TrainingRecord};
use plylab_experiment::{Event, Outlook, Stopped};
use plylab_play::Entrant;
use plylab_script::Differentiable;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::Dataset;
use super::rounds::Rounds;
use super::self_play::SelfPlay;
use super::state::{Model, TrainingState};
use crate::pipeline::{
    Checkpoint, CheckpointReader, Improver, Snapshot, Sparring, StepEnd, play_off, test_pairs,
    wins_match,
};
use crate::regression::{Blend, interpolate, mean_loss, values_of};
use crate::samples::Samples;

/// The games of self-play in one step.
const BATCH: u64 = 1_000;
/// A round learns from this share of all the positions so far: the newest, and best played.
const WINDOW: f64 = 0.6;
/// Each round multiplies Adagrad's squared gradients by this, so that its steps can grow again.
const DECAY: f32 = 0.25;
/// The passes over the samples in a round of self-play. Most samples are in several rounds.
const PASSES: usize = 2;
/// The share of the usual learning rate for a script that was trained before.
const RETRAINING_RATE: f32 = 0.4;
/// The shares of its change that such a script tries in play at the end, until one beats its start.
const BACKTRACKING: [f32; 4] = [1.0, 0.5, 0.25, 0.125];
/// Stored games are learnt until the held-out loss stops falling, or for this many rounds.
const STORED_ROUNDS: u64 = 12;
/// The most samples that measure the slopes and the scale, choose a blend, and measure a loss.
const SURVEY_SAMPLES: usize = 20_000;
const BLEND_SAMPLES: usize = 50_000;
const LOSS_SAMPLES: usize = 100_000;

/// Where the games come from.
pub enum GameSource {
    SelfPlay { games: u64, oracle: Option<Arc<Oracle>> },
    Stored(Box<Dataset>),
}

pub struct Trainer<'a> {
    pub script: &'a Differentiable,
    pub source: GameSource,
    /// Makes a player of the script with some weights.
    pub load: &'a (dyn Fn(&[f32]) -> Result<Entrant> + Sync),
    /// The script as it began, and the champion.
    pub baselines: [&'a Entrant; 2],
    /// Whether it begins from weights that were learnt.
    pub is_retraining: bool,
    pub sparring: Sparring<'a>,
    pub seed: u64,
}

pub struct TrainedWeights {
    pub weights: Vec<f32>,
    pub record: TrainingRecord,
    /// The positions that the last round learnt from.
    pub dataset: Dataset,
}

impl<'a> Trainer<'a> {
    /// Nothing for stored games.
    fn self_play_rounds(&self) -> Option<Rounds> {
        let GameSource::SelfPlay { games, .. } = self.source else { return None };
        Some(Rounds::new(games, self.is_retraining))
    }

    /// The games that it learns from in all.
    fn budget(&self, state: &TrainingState<'a>) -> u64 {
        self.self_play_rounds().map_or(state.dataset.games, |rounds| rounds.games)
    }

    /// The pairs that each round plays against each baseline.
    fn test_pairs(&self, state: &TrainingState<'a>) -> u64 {
        let games = self.budget(state);
        test_pairs(games, Rounds::new(games, self.is_retraining).count)
    }

    /// The stored games, or else an empty dataset.
    fn take_dataset(&mut self) -> Dataset {
        let empty = Dataset::new(*self.sparring.openings.rules(), self.is_retraining);
        match &mut self.source {
            GameSource::SelfPlay { .. } => empty,
            GameSource::Stored(dataset) => std::mem::replace(dataset, empty),
        }
    }

    fn player(&self, state: &mut TrainingState<'a>) -> Result<Entrant> {
        let load = || (self.load)(&state.model.weights(self.script));
        let player = state.player.take().map_or_else(load, Ok)?;
        Ok(state.player.insert(player).clone())
    }

    /// Plays a batch of self-play, but stops when the dataset has had `games`.
    fn gather(&self, state: &mut TrainingState<'a>, games: u64) -> Result<()> {
        let oracle = match &self.source {
            GameSource::SelfPlay { oracle, .. } => oracle.clone(),
            GameSource::Stored(_) => None,
        };
        let (player, scale) = (&self.player(state)?, state.model.scale());
        let self_play = SelfPlay { player, scale, oracle, sparring: &self.sparring };
        let dataset = &mut state.dataset;
        for game in self_play.play(dataset.games..games.min(dataset.games + BATCH))? {
            dataset.add_game(game);
        }
        dataset.keep_newest(dataset.room());
        Ok(())
    }

    fn learn_from_self_play(&self, state: &mut TrainingState<'a>) -> Result<()> {
        let dataset = &mut state.dataset;
        dataset.keep_newest((dataset.positions as f64 * WINDOW).ceil() as usize);
        let mut model = state.model.clone();
        // Fit after fit, a network's units drift into other roles, and then no blend of the old
        // weights and the new plays well. A table's weights keep their meaning, and their evidence.
        if model.blend.is_some()
            && model.descent.uses_layers(&dataset.training.spread(SURVEY_SAMPLES))
        {
            model.forget_rejected_part(self.script);
        }
        model.descent.decay(DECAY);
        self.fit(&mut model, state, PASSES)?;
        self.close_round(model, state)
    }

    fn learn_from_stored_games(&self, state: &mut TrainingState<'a>) -> Result<()> {
        let mut model = state.model.clone();
        self.fit(&mut model, state, 1)?;
        let before = state.rounds.last().and_then(|round| round.held_out_loss);
        let is_no_better = before.is_some_and(|before| {
            self.loss(&model, &state.dataset.held_out).is_none_or(|now| now >= before)
        });
        let has_stayed = model.blend.is_some_and(|blend| blend.share == 0.0);
        if !state.rounds.is_empty() && (is_no_better || has_stayed) {
            state.is_done = true;
            return Ok(());
        }
        self.close_round(model, state)?;
        state.is_done = state.rounds.len() as u64 == STORED_ROUNDS;
        Ok(())
    }

    /// Moves `model`, which is a copy of the state's, to fit the state's dataset.
    fn fit(
        &self,
        model: &mut Model<'a>,
        state: &mut TrainingState<'a>,
        passes: usize,
    ) -> Result<()> {
        let samples = state.dataset.training.spread(SURVEY_SAMPLES);
        ensure!(!samples.is_empty(), "the games have no positions to learn from");
        self.check_games(&state.dataset)?;
        let player = match model.blend {
            Some(_) => (self.load)(model.descent.weights())?,
            None => self.player(state)?,
        };
        let heuristic = &player.searcher().context("only a script can be trained")?.heuristic;
        let values = values_of(heuristic, &samples)?;
        let (dataset, runner) = (&state.dataset, self.sparring.runner);
        let samples_a_game = (samples.len() as f64 / dataset.games as f64).max(1.0);
        let rate = if self.is_retraining { RETRAINING_RATE } else { 1.0 };
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(state.rounds.len() as u64);
        runner.install(|| {
            model.descent.prepare(&samples, values, samples_a_game);
            model.descent.descend(&dataset.training, (passes, rate), &mut rng, runner.interrupt());
            if self.is_retraining {
                let held_out = dataset.held_out.spread(BLEND_SAMPLES);
                let games = dataset.games_in(dataset.held_out.count());
                let fitted = model.descent.weights();
                model.blend = Some(Blend::choose(self.script, fitted, &held_out, games));
            }
        });
        if runner.interrupt().is_raised() { Err(Stopped.into()) } else { Ok(()) }
    }

    /// Refuses games that are all drawn, once there have been enough of them to tell.
    fn check_games(&self, dataset: &Dataset) -> Result<()> {
        let (enough, remedy) = match self.source {
            // A strong script may well draw a few games with itself. It then keeps its weights.
            GameSource::SelfPlay { .. } if self.is_retraining => (BATCH, "allow longer games"),
            GameSource::SelfPlay { games, .. } => {
                (BATCH.min(games), "play more games, or allow longer ones")
            }
            GameSource::Stored(_) => (0, "add games that were won or lost"),
        };
        ensure!(
            dataset.games < enough || !dataset.is_all_drawn(),
            "the games to learn from are all drawn, so they do not show which positions are \
             better; {remedy}"
        );
        Ok(())
    }

    /// Refuses a script none of whose tables has a gradient, and names any that have none while
    /// there is time to stop. The first games may be too few to reach a table that only endings use.
    fn check_tables(&self, model: &Model<'a>, state: &TrainingState<'a>) -> Result<()> {
        if state.dataset.games < BATCH {
            return Ok(());
        }
        let tables = model.tables(self.script);
        let faults = TrainedTable::faults(&tables);
        let has_learnt = tables.iter().any(TrainedTable::has_learnt);
        ensure!(has_learnt, "there is nothing to learn: {}", faults.join("; "));
        let is_first_check = state.rounds.last().is_none_or(|round| round.games < BATCH);
        if is_first_check && state.dataset.games < self.budget(state) {
            // The record names those that still have none at the end.
            for fault in faults {
                self.sparring.listener.warn_unrecorded(&format!("so far, {fault}"));
            }
        }
        Ok(())
    }

    fn loss(&self, model: &Model<'a>, samples: &Samples) -> Option<f64> {
        let (weights, scale) = (model.weights(self.script), model.scale()?);
        let samples = samples.spread(LOSS_SAMPLES);
        self.sparring.runner.install(|| mean_loss(self.script, &weights, scale, &samples))
    }

    /// Tests the new model against the baselines, and makes it the state's.
    fn close_round(&self, model: Model<'a>, state: &mut TrainingState<'a>) -> Result<()> {
        self.check_tables(&model, state)?;
        let weights = model.weights(self.script);
        let player = (self.load)(&weights)?;
        let test = |baseline| self.sparring.play([&player, baseline], 0, self.test_pairs(state), 0);
        let (against_start, _) = test(self.baselines[0])?;
        let (against_champion, _) = test(self.baselines[1])?;
        let round = TrainedRound {
            games: state.dataset.games,
            loss: self.loss(&model, &state.dataset.training),
            held_out_loss: self.loss(&model, &state.dataset.held_out),
            against_start: against_start.pairs.0,
            against_champion: against_champion.pairs.0,
            repeats: [against_start.repeats, against_champion.repeats],
            accepted: model.blend.map(|blend| blend.share),
        };
        let (number, games) = (state.rounds.len() as u64 + 1, grouped(round.games));
        self.sparring.listener.note(&format!("Round {number}, after {games} games: {round}."));
        let score = against_start.score().value.midpoint(against_champion.score().value);
        Snapshot { round: number, score, numbers: weights.to_vec() }.keep_if_best(&mut state.best);
        state.rounds.push(round);
        state.model = model;
        state.player = Some(player);
        Ok(())
    }

    /// The largest share of the way from the start to `weights` that beats the start, or else 0.
    ///
    /// Weights can predict the games better and still play worse, above all when the games are
    /// those of weaker players. So the length of the step is settled by play.
    fn backtrack(&self, weights: &[f32], budget: u64) -> Result<f32> {
        if weights == self.script.start {
            return Ok(0.0);
        }
        for share in BACKTRACKING {
            let player = (self.load)(&interpolate(&self.script.start, weights, share))?;
            let note = format!("Trying {}% of the change against the original.", 100.0 * share);
            if wins_match([&player, self.baselines[0]], &self.sparring, budget, &note)? {
                return Ok(share);
            }
        }
        Ok(0.0)
    }
}

impl<'a> Improver for Trainer<'a> {
    type State = TrainingState<'a>;
    type Outcome = TrainedWeights;

    fn key(&self) -> Value {
        json!({
            "matches": self.sparring.key(self.baselines[0]),
            "is_retraining": self.is_retraining,
            "source": match &self.source {
                GameSource::SelfPlay { games, .. } => json!({ "self_play": games }),
                GameSource::Stored(dataset) => json!({ "stored": dataset.digest() }),
            },
            "seed": self.seed,
        })
    }

    fn start(&mut self) -> Result<Self::State> {
        Ok(TrainingState::new(self.script, self.take_dataset()))
    }

    fn read(&mut self, stored: CheckpointReader<'_>) -> Result<Self::State> {
        TrainingState::read(stored, self.script, self.take_dataset())
    }

    fn save(&self, state: &Self::State, checkpoint: &Checkpoint) -> Result<()> {
        state.save(checkpoint)
    }

    fn position(&self, state: &Self::State) -> String {
        format!("after {}", counted(state.rounds.len() as u64, "round"))
    }

    fn announce(&self, state: &Self::State) {
        let rounds = self.self_play_rounds().map_or(STORED_ROUNDS, |rounds| rounds.count);
        let tests = 4 * self.test_pairs(state) * rounds.saturating_sub(state.rounds.len() as u64);
        let games = self.budget(state).saturating_sub(state.dataset.games) + tests;
        self.sparring.listener.hear(Event::Began { games, outlook: Outlook::Unknown });
    }

    fn is_finished(&self, state: &Self::State) -> bool {
        let done = state.rounds.len() as u64;
        self.self_play_rounds().map_or(state.is_done, |rounds| done >= rounds.count)
    }

    fn step(&self, state: &mut Self::State) -> Result<StepEnd> {
        let Some(rounds) = self.self_play_rounds() else {
            return self.learn_from_stored_games(state).map(|()| StepEnd::EndOfRound);
        };
        let games = rounds.games_after(state.rounds.len() as u64 + 1);
        if state.dataset.games < games {
            self.gather(state, games).map(|()| StepEnd::MidRound)
        } else {
            self.learn_from_self_play(state).map(|()| StepEnd::EndOfRound)
        }
    }

    fn finish(&self, state: Self::State) -> Result<TrainedWeights> {
        let budget = self.budget(&state);
        let TrainingState { dataset, model, rounds, best, .. } = state;
        let last = model.weights(self.script);
        let earlier = play_off(best, &last[..], self.load, &self.sparring, budget)?;
        let best_round = earlier.as_ref().map(|earlier| earlier.round);
        let mut weights = earlier.map_or_else(|| last.to_vec(), |earlier| earlier.numbers);
        let mut share_kept = None;
        if self.is_retraining {
            let share = self.backtrack(&weights, budget)?;
            weights = interpolate(&self.script.start, &weights, share);
            share_kept = Some(share);
        }
        let record = TrainingRecord {
            games: dataset.games,
            positions: dataset.positions,
            is_self_play: self.self_play_rounds().is_some(),
            rounds,
            tables: model.tables(self.script),
            best_round,
            share_kept,
            kept_original: false,
        };
        Ok(TrainedWeights { weights, record, dataset })
    }
}

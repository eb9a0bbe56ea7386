//! Tuning by play, in rounds.
//!
//! Each round plays batches of SPSA. Their games also feed a regression, which proposes values of
//! its own; a match decides whether those replace SPSA's. The regression makes long strides and
//! handles hundreds of weights. SPSA answers to nothing but results, and moves what is no weight.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use plylab_common::text::{counted, grouped, save};
use plylab_experiment::{Event, Folder, Outlook, Stopped};
use plylab_play::Entrant;
use plylab_script::Heuristic;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::checkpoint::Checkpoint;
use super::gradients::Gradients;
use super::progress::{Key, Progress};
use super::regression;
use super::samples::Sample;
use super::sparring::Sparring;
use super::spsa::Perturbation;
use super::tunables::Tunables;

const BATCH_PAIRS: u64 = 64;
/// The most slopes held at once, over all tunables and samples.
const MOST_SLOPES: usize = 60_000_000;
const MOST_SAMPLES: usize = 600_000;
const SAMPLES_A_GAME: usize = 20;
const SAVE_EVERY: Duration = Duration::from_secs(5);

/// How a budget of games is spent.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    rounds: u64,
    batches: u64,
    batch_pairs: u64,
    /// The match at the end of a round.
    trial_pairs: u64,
}

impl Budget {
    pub fn new(games: u64) -> Self {
        let rounds = (games / 1_000).clamp(1, 6);
        let pairs = games / 2 / rounds;
        let learning = pairs - pairs / 6;
        let batches = learning.div_ceil(BATCH_PAIRS);
        let batch_pairs = learning / batches;
        Self { rounds, batches, batch_pairs, trial_pairs: pairs - batches * batch_pairs }
    }

    pub fn pairs(self) -> u64 {
        self.rounds * (self.batches * self.batch_pairs + self.trial_pairs)
    }
}

pub struct Tuner<'a> {
    pub tunables: &'a Tunables,
    /// Makes a player of a version of the script's text.
    pub load: &'a (dyn Fn(&str) -> Result<Entrant> + Sync),
    pub budget: Budget,
    pub sparring: Sparring<'a>,
    pub seed: u64,
}

impl Tuner<'_> {
    /// Plays what is left of the budget, keeping its progress in the results folder.
    pub fn tune(&self, folder: Folder<'_>) -> Result<Progress> {
        let (checkpoint, games) = (self.checkpoint(folder.path())?, 2 * self.budget.pairs());
        let listing = self.tunables.listing();
        self.sparring.listener.note(&format!("Tuning, over {}: {listing}", counted(games, "game")));
        let (mut progress, mut samples) = self.resume(&checkpoint)?;
        let games = games.saturating_sub(progress.games);
        self.sparring.listener.hear(Event::Began { games, outlook: Outlook::Unknown });
        let mut next_save = Instant::now() + SAVE_EVERY;
        while progress.round < self.budget.rounds {
            let step = match progress.batch < self.budget.batches {
                true => self.play_batch(&mut progress, &mut samples),
                false => self.close_round(&mut progress, &mut samples),
            };
            if step.is_err() || progress.batch == 0 || Instant::now() > next_save {
                let began = Instant::now();
                save(&checkpoint.file, &progress.json(self.sparring.openings.rules(), &samples)?)?;
                next_save = Instant::now() + SAVE_EVERY.max(50 * began.elapsed());
            }
            step?;
        }
        self.sparring.listener.hear(Event::Ended);
        Ok(progress)
    }

    fn checkpoint(&self, out: &Path) -> Result<Checkpoint> {
        let script = &self.tunables.write(&self.tunables.starts());
        let (player, tunables) = ((self.load)(script)?, self.tunables.all().iter());
        let key = Key {
            rules: *self.sparring.openings.rules(),
            script: player.script().map(|script| script.source().digest()),
            player: &player.config().stated,
            tunables: tunables.map(|each| (each.name.as_str(), each.bounds())).collect(),
            games: 2 * self.budget.pairs(),
            seed: self.seed,
            openings: (self.sparring.openings.sha256(), self.sparring.seen.start),
        };
        Checkpoint::new(out, &key, "json")
    }

    fn resume(&self, checkpoint: &Checkpoint) -> Result<(Progress, Vec<Sample>)> {
        let rules = self.sparring.openings.rules();
        let read = |json: &[u8]| Progress::read(json, rules, self.tunables);
        if let Some((progress, samples)) =
            checkpoint.load("tuning", self.sparring.listener, read)?
        {
            let (played, planned) =
                (grouped(progress.games), counted(2 * self.budget.pairs(), "game"));
            self.sparring.listener.note(&format!("Resuming, with {played} of {planned} played."));
            return Ok((progress, samples));
        }
        let mut progress = Progress { values: self.tunables.starts(), ..Progress::default() };
        progress.record(0);
        let positions = rules.random_positions(self.seed).take(2_000);
        let samples: Vec<_> =
            positions.map(|(position, ply)| Sample { position, ply, score: 0.5 }).collect();
        progress.steps =
            self.gradients(&progress.values, &samples).steps(self.tunables, &progress.values);
        Ok((progress, Vec::new()))
    }

    fn play_batch(&self, progress: &mut Progress, samples: &mut Vec<Sample>) -> Result<()> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(progress.games);
        let perturbation = Perturbation::draw(self.tunables, &progress.steps, &mut random);
        let rivals = perturbation.rivals(&progress.values);
        let (score, found) = self.play(&rivals, progress.games, self.budget.batch_pairs)?;
        let share = progress.games as f64 / (2 * self.budget.pairs()) as f64;
        perturbation.follow(self.tunables, &mut progress.values, score, share);
        samples.extend(found);
        progress.batch += 1;
        progress.record(2 * self.budget.batch_pairs);
        Ok(())
    }

    fn close_round(&self, progress: &mut Progress, samples: &mut Vec<Sample>) -> Result<()> {
        let mut gradients = self.gradients(&progress.values, samples);
        let changes = self.sparring.runner.install(|| regression::fit(&gradients, samples));
        // Later rounds go part of the way, and so average out the luck of each round's games.
        let share = (2.0 / (progress.round + 1) as f64).min(1.0);
        let moved = self.tunables.all().iter().zip(&progress.values).zip(changes);
        let fitted: Vec<_> = moved
            .map(|((tunable, value), change)| {
                tunable.bounded(tunable.literal(*value).as_f64() + share * change)
            })
            .collect();
        let rivals = [fitted, progress.values.clone()];
        let (score, _) = self.play(&rivals, progress.games, self.budget.trial_pairs)?;
        if score > 0.5 {
            progress.values.clone_from(&rivals[0]);
        }
        gradients.revalue(self.heuristic(&progress.values), samples);
        progress.steps = gradients.steps(self.tunables, &progress.values);
        samples.clear();
        (progress.round, progress.batch) = (progress.round + 1, 0);
        progress.record(2 * self.budget.trial_pairs);
        Ok(())
    }

    fn gradients(&self, values: &[f64], samples: &[Sample]) -> Gradients {
        let build = |values: &[f64]| self.heuristic(values);
        self.sparring.runner.install(|| Gradients::take(self.tunables, values, samples, build))
    }

    fn heuristic(&self, values: &[f64]) -> Option<Heuristic> {
        Some(self.entrant(values).ok()?.searcher()?.heuristic.clone())
    }

    fn entrant(&self, values: &[f64]) -> Result<Entrant> {
        (self.load)(&self.tunables.write(values))
    }

    /// The first rival's score, and samples from the games. Values with which the script fails
    /// lose, as any failing script does.
    fn play(
        &self,
        rivals: &[Vec<f64>; 2],
        games_before: u64,
        pairs: u64,
    ) -> Result<(f64, Vec<Sample>)> {
        let built = self
            .sparring
            .runner
            .install(|| rayon::join(|| self.entrant(&rivals[0]), || self.entrant(&rivals[1])));
        let entrants = match &built {
            (Ok(first), Ok(second)) => [first, second],
            (first, second) => {
                let score = (f64::from(first.is_ok()) + f64::from(second.is_err())) / 2.0;
                return Ok((score, Vec::new()));
            }
        };
        let room = MOST_SAMPLES.min(MOST_SLOPES / self.tunables.all().len());
        let each = room / (2 * self.budget.batches * self.budget.batch_pairs) as usize;
        let played =
            self.sparring.play(entrants, games_before / 2, pairs, each.clamp(1, SAMPLES_A_GAME));
        let (results, samples) = played.inspect_err(|error| {
            if error.is::<Stopped>() {
                self.sparring.listener.note("Interrupted. The same command resumes.");
            }
        })?;
        Ok((results.score().value, samples))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rounds_keep_to_the_budget() {
        for games in [2, 4, 30, 998, 2_002, 30_000, 1_000_000] {
            let played = 2 * Budget::new(games).pairs();
            assert!(played <= games && played + 12 > games, "{played} of {games}");
        }
    }
}

//! Tuning by play, in rounds.
//!
//! Each round plays batches of SPSA. Their games also feed a regression, which proposes values of
//! its own; a match decides whether those replace SPSA's. The regression makes long strides and
//! handles hundreds of weights. SPSA answers to nothing but results, and moves what is no weight.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::checkpoint::{Checkpoint, Progress};
use super::dials::Dials;
use super::regression;
use super::spsa::Perturbation;
use super::survey::{Sample, Survey};
use crate::board::Word;
use crate::experiment::{Duel, Listener, Openings, Outlook, Runner};
use crate::play::{Entrant, FinishedGame};
use crate::script::Heuristic;
use crate::stats::Pentanomial;
use crate::text::{counted, grouped};

const BATCH_PAIRS: u64 = 64;
/// The most slopes held at once, over all dials and samples.
const SURVEY_SIZE: usize = 60_000_000;
const MOST_SAMPLES: usize = 600_000;
const SAMPLES_A_GAME: usize = 20;
const SAVE_EVERY: Duration = Duration::from_secs(5);

/// How a budget of games is spent.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    rounds: u64,
    batches: u64,
    batch_pairs: u64,
    /// The match at the end of a round.
    trial_pairs: u64,
}

impl Course {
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
    pub dials: &'a Dials,
    /// Makes a player of a version of the script's text.
    pub admit: &'a (dyn Fn(&str) -> Result<Entrant> + Sync),
    pub course: Course,
    pub openings: &'a Openings,
    /// The openings that tuning may see.
    pub seen: Range<usize>,
    pub seed: u64,
    pub runner: &'a Runner,
    pub listener: &'a dyn Listener,
}

impl Tuner<'_> {
    /// Plays the rest of the course. `None` if it is interrupted.
    pub fn tune(&self, checkpoint: &Checkpoint) -> Result<Option<Progress>> {
        let (mut progress, mut samples) = self.resume(checkpoint)?;
        self.listener
            .began((2 * self.course.pairs()).saturating_sub(progress.games), Outlook::Unknown);
        let mut next_save = Instant::now() + SAVE_EVERY;
        while progress.round < self.course.rounds {
            let flow = match progress.batch < self.course.batches {
                true => self.play_batch(&mut progress, &mut samples)?,
                false => self.close_round(&mut progress, &mut samples)?,
            };
            if flow.is_break() || progress.batch == 0 || Instant::now() > next_save {
                let began = Instant::now();
                checkpoint.save(&mut progress, &samples)?;
                next_save = Instant::now() + SAVE_EVERY.max(50 * began.elapsed());
            }
            if flow.is_break() {
                return Ok(None);
            }
        }
        Ok(Some(progress))
    }

    fn resume(&self, checkpoint: &Checkpoint) -> Result<(Progress, Vec<Sample>)> {
        if let Some((progress, samples)) = checkpoint.load()? {
            ensure!(progress.fits(self.dials), checkpoint.damaged());
            let (played, planned) =
                (grouped(progress.games), counted(2 * self.course.pairs(), "game"));
            self.listener.note(&format!("Resuming, with {played} of {planned} played."));
            return Ok((progress, samples));
        }
        let mut progress = Progress { values: self.dials.starts(), ..Progress::default() };
        progress.record(0);
        let positions = self.openings.playout(0).rules().random_positions(self.seed).take(2_000);
        let samples: Vec<_> =
            positions.map(|(position, ply)| Sample { position, ply, score: 0.5 }).collect();
        progress.steps =
            self.survey(&progress.values, &samples).steps(self.dials, &progress.values);
        Ok((progress, Vec::new()))
    }

    fn play_batch(
        &self,
        progress: &mut Progress,
        samples: &mut Vec<Sample>,
    ) -> Result<ControlFlow<()>> {
        let mut dice = ChaCha8Rng::seed_from_u64(self.seed);
        dice.set_stream(progress.games);
        let perturbation = Perturbation::draw(self.dials, &progress.steps, &mut dice);
        let rivals = perturbation.rivals(&progress.values);
        let Some((score, found)) = self.play(&rivals, progress.games, self.course.batch_pairs)?
        else {
            return Ok(ControlFlow::Break(()));
        };
        let share = progress.games as f64 / (2 * self.course.pairs()) as f64;
        perturbation.follow(self.dials, &mut progress.values, score, share);
        samples.extend(found);
        progress.batch += 1;
        progress.record(2 * self.course.batch_pairs);
        Ok(ControlFlow::Continue(()))
    }

    fn close_round(
        &self,
        progress: &mut Progress,
        samples: &mut Vec<Sample>,
    ) -> Result<ControlFlow<()>> {
        let mut survey = self.survey(&progress.values, samples);
        let changes = self.runner.install(|| regression::fit(&survey, samples));
        // Later rounds go part of the way, and so average out the luck of each round's games.
        let share = (2.0 / (progress.round + 1) as f64).min(1.0);
        let moved = self.dials.all().iter().zip(&progress.values).zip(changes);
        let fitted: Vec<_> = moved
            .map(|((dial, value), change)| {
                dial.bounded(dial.literal(*value).as_f64() + share * change)
            })
            .collect();
        let rivals = [fitted, progress.values.clone()];
        let Some((score, _)) = self.play(&rivals, progress.games, self.course.trial_pairs)? else {
            return Ok(ControlFlow::Break(()));
        };
        if score > 0.5 {
            progress.values.clone_from(&rivals[0]);
        }
        survey.revalue(self.heuristic(&progress.values), samples);
        progress.steps = survey.steps(self.dials, &progress.values);
        samples.clear();
        (progress.round, progress.batch) = (progress.round + 1, 0);
        progress.record(2 * self.course.trial_pairs);
        Ok(ControlFlow::Continue(()))
    }

    fn survey(&self, values: &[f64], samples: &[Sample]) -> Survey {
        let build = |values: &[f64]| self.heuristic(values);
        self.runner.install(|| Survey::take(self.dials, values, samples, build))
    }

    fn heuristic(&self, values: &[f64]) -> Option<Heuristic> {
        Some(self.entrant(values).ok()?.thinker()?.heuristic.clone())
    }

    fn entrant(&self, values: &[f64]) -> Result<Entrant> {
        (self.admit)(&self.dials.write(values))
    }

    /// The first rival's score, and samples from the games. Values with which the script fails
    /// lose, as any failing script does. `None` if it is interrupted.
    fn play(
        &self,
        rivals: &[Vec<f64>; 2],
        games_before: u64,
        pairs: u64,
    ) -> Result<Option<(f64, Vec<Sample>)>> {
        let built = self
            .runner
            .install(|| rayon::join(|| self.entrant(&rivals[0]), || self.entrant(&rivals[1])));
        let entrants = match &built {
            (Ok(first), Ok(second)) => [first, second],
            (first, second) => {
                let score = (f64::from(first.is_ok()) + f64::from(second.is_err())) / 2.0;
                return Ok(Some((score, Vec::new())));
            }
        };
        let opening =
            |pair: u64| self.seen.start + (games_before / 2 + pair) as usize % self.seen.len();
        let duels = (0..pairs).map(|pair| Duel {
            entrants,
            openings: self.openings,
            opening: opening(pair),
        });
        let (mut results, mut samples) = (Pentanomial::default(), vec![Vec::new(); pairs as usize]);
        self.runner.play_pairs(duels, |pair| {
            results.add(pair.score());
            pair.games.iter().for_each(|game| self.listener.played(["a trial version"; 2], game));
            samples[pair.index] = pair.games.iter().flat_map(|game| self.sample(game)).collect();
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((!self.runner.interrupt().is_raised())
            .then(|| (results.score().value, samples.concat())))
    }

    /// Evenly spaced positions of the kind that a search evaluates: those with no capture to make.
    fn sample(&self, game: &FinishedGame) -> Vec<Sample> {
        let room = MOST_SAMPLES.min(SURVEY_SIZE / self.dials.all().len());
        let wanted = (room / (2 * self.course.batches * self.course.batch_pairs) as usize)
            .clamp(1, SAMPLES_A_GAME);
        let (playout, rules) = (&game.playout, game.playout.rules());
        let played =
            (0..playout.plies()).zip(playout.positions()).skip(game.opening_plies as usize);
        let calm: Vec<_> = played
            .filter(|(_, position)| rules.jumpers(position, position.turn).is_empty())
            .collect();
        let wanted = if game.outcome.reason.is_forfeit() { 0 } else { wanted.min(calm.len()) };
        let pick = |place: usize| {
            let (ply, &position) = calm[(2 * place + 1) * calm.len() / (2 * wanted)];
            let score =
                game.outcome.winner.map_or(0.5, |winner| f32::from(winner == position.turn));
            Sample { position, ply, score }
        };
        (0..wanted).map(pick).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_course_keeps_to_its_budget() {
        for games in [2, 4, 30, 998, 2_002, 30_000, 1_000_000] {
            let played = 2 * Course::new(games).pairs();
            assert!(played <= games && played + 12 > games, "{played} of {games}");
        }
    }
}

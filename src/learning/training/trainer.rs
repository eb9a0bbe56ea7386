//! Training, in rounds: gather positions, fit the weights to them, and test the result.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use plylab_common::text::{counted, grouped};
use plylab_engine::endgames::Oracle;
use plylab_experiment::record::{TrainedRound, TrainedTable};
use plylab_experiment::stats::Pentanomial;
use plylab_experiment::{Event, Outlook, Stopped};
use plylab_play::Entrant;
use plylab_script::Differentiable;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::rounds::Rounds;
use super::self_play::SelfPlay;
use super::{Collection, Progress};
use crate::tuning::{Checkpoint, Sparring, values_of};

/// The games between two chances to save.
const BATCH: u64 = 1_000;
const SAVE_EVERY: Duration = Duration::from_secs(20);
/// The share of all the positions so far that a round learns from. The others were played worse.
const WINDOW: f64 = 0.6;
/// What the last rounds' pulls still count for in the next.
const FADE: f32 = 0.25;
/// The passes in a round. Most positions are in several rounds.
const PASSES: u64 = 2;
/// The share of the usual step for weights that were learnt before, from other games.
const TRAINED_STEP: f32 = 0.4;
/// Stored games are learnt until the held-out loss rises, or for so many rounds.
const STORED_ROUNDS: u64 = 12;
/// The samples on which slopes and the scale are measured, and those for a loss.
const SURVEYED: usize = 20_000;
const TESTED: usize = 100_000;

/// Where the positions come from.
pub enum Teacher {
    SelfPlay { games: u64, oracle: Option<Arc<Oracle>> },
    Stored(Box<Collection>),
}

pub struct Trainer<'a> {
    pub script: &'a Differentiable,
    /// Makes a player of the script with some weights.
    pub load: &'a (dyn Fn(&[f32]) -> Result<Entrant> + Sync),
    /// Where it began, and the champion.
    pub yardsticks: [&'a Entrant; 2],
    /// Whether it begins from weights that were learnt.
    pub is_trained: bool,
    pub sparring: Sparring<'a>,
    pub seed: u64,
}

impl<'a> Trainer<'a> {
    /// Does what is left of the work, keeping its progress in the results folder.
    pub fn train(&self, teacher: Teacher, out: &Path) -> Result<Progress<'a>> {
        let (checkpoint, listener) = (self.checkpoint(&teacher, out)?, self.sparring.listener);
        let empty = || Collection::new(*self.sparring.openings.rules());
        let read = |file: &[u8]| Progress::read(file, self.script, empty());
        let resumed = checkpoint.load("training", listener, read)?.inspect(|progress| {
            listener.note(&format!(
                "Resuming, after {}.",
                counted(progress.rounds.len() as u64, "round")
            ));
        });
        let fresh = |collection| resumed.unwrap_or_else(|| Progress::new(self.script, collection));
        let trained = match teacher {
            Teacher::SelfPlay { games, oracle } => {
                let rounds = Rounds::new(games, self.is_trained);
                self.by_self_play(fresh(empty()), rounds, oracle, &checkpoint.file)
            }
            Teacher::Stored(collection) => {
                self.by_stored_games(fresh(*collection), &checkpoint.file)
            }
        };
        if trained.as_ref().is_err_and(|error| error.is::<Stopped>()) {
            listener.note("Interrupted. The same command resumes.");
        }
        listener.hear(Event::Ended);
        trained
    }

    fn checkpoint(&self, teacher: &Teacher, out: &Path) -> Result<Checkpoint> {
        let (Sparring { openings, seen, .. }, start) = (&self.sparring, self.yardsticks[0]);
        let key = json!({
            "rules": openings.rules(),
            "script": start.script().map(|script| script.source().digest()),
            "is_trained": self.is_trained,
            "player": start.config().stated,
            "teacher": match teacher {
                Teacher::SelfPlay { games, .. } => games.to_string(),
                Teacher::Stored(collection) => collection.digest(),
            },
            "seed": self.seed,
            "openings": (openings.sha256(), seen.start),
        });
        Checkpoint::new(out, &key, "training")
    }

    fn by_self_play(
        &self,
        mut progress: Progress<'a>,
        rounds: Rounds,
        oracle: Option<Arc<Oracle>>,
        file: &Path,
    ) -> Result<Progress<'a>> {
        let (done, pairs) = (progress.rounds.len() as u64, rounds.test_pairs());
        let left = rounds.games_after(rounds.count) - progress.collection.games;
        self.begin(left + 4 * pairs * (rounds.count - done));
        let mut player = (self.load)(progress.descent.weights())?;
        for round in done + 1..=rounds.count {
            let (scale, oracle, sparring) =
                (progress.descent.scale, oracle.clone(), &self.sparring);
            let self_play = SelfPlay { player: &player, scale, oracle, sparring };
            gather(&mut progress, &self_play, rounds.games_after(round), file)?;
            let collection = &mut progress.collection;
            collection.keep_newest((collection.positions as f64 * WINDOW).ceil() as usize);
            progress.descent.fade(FADE);
            self.fit(&mut progress, &player, PASSES)?;
            player = self.close_round(&mut progress, pairs)?;
            progress.save(file)?;
        }
        Ok(progress)
    }

    fn by_stored_games(&self, mut progress: Progress<'a>, file: &Path) -> Result<Progress<'a>> {
        let pairs = Rounds::new(progress.collection.games, true).test_pairs();
        self.begin(4 * pairs * (STORED_ROUNDS - progress.rounds.len() as u64));
        let mut player = (self.load)(progress.descent.weights())?;
        while !progress.is_done {
            let before = progress.descent.clone();
            self.fit(&mut progress, &player, 1)?;
            let least = progress.rounds.last().and_then(|round| round.held_out_loss);
            if least.is_some() && self.losses(&progress)[1] >= least {
                (progress.descent, progress.is_done) = (before, true);
            } else {
                player = self.close_round(&mut progress, pairs)?;
                progress.is_done = progress.rounds.len() as u64 == STORED_ROUNDS;
            }
            progress.save(file)?;
        }
        Ok(progress)
    }

    fn begin(&self, games: u64) {
        self.sparring.listener.hear(Event::Began { games, outlook: Outlook::Unknown });
    }

    /// `player` has the present weights.
    fn fit(&self, progress: &mut Progress<'a>, player: &Entrant, passes: u64) -> Result<()> {
        let Progress { collection, descent, rounds, .. } = progress;
        let (samples, runner) = (collection.learnt.spread(SURVEYED), self.sparring.runner);
        ensure!(!samples.is_empty(), "the games have no positions to learn from");
        let heuristic = &player.searcher().context("only a script can be trained")?.heuristic;
        let values = values_of(heuristic, &samples)?;
        let alike = (samples.len() as f64 / collection.games as f64).max(1.0);
        let share = if self.is_trained { TRAINED_STEP } else { 1.0 };
        let mut dice = ChaCha8Rng::seed_from_u64(self.seed);
        dice.set_stream(rounds.len() as u64);
        runner.install(|| {
            descent.prepare(&samples, values, alike);
            (0..passes).for_each(|_| {
                descent.pass(&collection.learnt, share, &mut dice, runner.interrupt())
            });
        });
        if runner.interrupt().is_raised() { Err(Stopped.into()) } else { Ok(()) }
    }

    /// On the positions that are learnt from, and on those held out.
    fn losses(&self, Progress { collection, descent, .. }: &Progress<'a>) -> [Option<f64>; 2] {
        [&collection.learnt, &collection.held_out]
            .map(|part| self.sparring.runner.install(|| descent.loss(&part.spread(TESTED))))
    }

    /// The first games may be too few to reach a table that only endings use.
    fn check_learning(&self, progress: &Progress<'a>) -> Result<()> {
        let tables = progress.tables(self.script);
        let faults: Vec<_> = tables.iter().filter_map(TrainedTable::fault).collect();
        ensure!(
            faults.len() < tables.len() || progress.collection.games < BATCH,
            "there is nothing to learn: {}",
            faults.join("; ")
        );
        Ok(())
    }

    /// Tests the new weights, and gives their player.
    fn close_round(&self, progress: &mut Progress<'a>, pairs: u64) -> Result<Entrant> {
        self.check_learning(progress)?;
        let player = (self.load)(progress.descent.weights())?;
        let test = |yardstick| Ok(self.sparring.play([&player, yardstick], 0, pairs, 0)?.0);
        let [start, champion]: [Result<Pentanomial>; 2] = self.yardsticks.map(test);
        let ([loss, held_out_loss], games) = (self.losses(progress), progress.collection.games);
        let (against_start, against_champion) = (start?.0, champion?.0);
        let round = TrainedRound { games, loss, held_out_loss, against_start, against_champion };
        let number = progress.rounds.len() + 1;
        self.sparring
            .listener
            .note(&format!("Round {number}, after {} games: {round}.", grouped(games)));
        progress.rounds.push(round);
        Ok(player)
    }
}

/// Plays on until the collection has had so many games.
fn gather(
    progress: &mut Progress<'_>,
    self_play: &SelfPlay<'_>,
    games: u64,
    file: &Path,
) -> Result<()> {
    let mut next_save = Instant::now() + SAVE_EVERY;
    while progress.collection.games < games {
        let collection = &mut progress.collection;
        let batch = self_play.play(collection.games..games.min(collection.games + BATCH));
        let added = batch.map(|games| games.into_iter().for_each(|game| collection.add_game(game)));
        collection.keep_newest(collection.room());
        if added.is_err() || Instant::now() > next_save {
            let began = Instant::now();
            progress.save(file)?;
            next_save = Instant::now() + SAVE_EVERY.max(50 * began.elapsed());
        }
        added?;
    }
    Ok(())
}

//! The loop that `tune`, `train` and `advise` share: resume, take steps, and save checkpoints.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use plylab_experiment::{Event, Listener, Stopped};
use plylab_play::Entrant;
use serde_json::Value;

use super::checkpoint::{Checkpoint, CheckpointReader};

/// The shortest time between two checkpoints within a round.
const SAVE_EVERY: Duration = Duration::from_secs(5);
/// The work between two such checkpoints lasts at least this many times as long as saving one.
const WORK_PER_SAVE: u32 = 50;

/// Makes a player of a version of a script's text.
pub type LoadText<'a> = &'a (dyn Fn(&str) -> Result<Entrant> + Sync);

/// A way of proposing changes to a script and trying them.
pub trait Improver {
    /// Everything that it has done so far.
    type State;
    /// What it has found at the end.
    type Outcome;

    /// Everything that decides its games. A checkpoint is used only by a job with the same key.
    fn key(&self) -> Value;

    /// The state before any work.
    fn start(&mut self) -> Result<Self::State>;

    /// Reads back what [`Self::save`] wrote.
    fn read(&mut self, stored: CheckpointReader<'_>) -> Result<Self::State>;

    fn save(&self, state: &Self::State, checkpoint: &Checkpoint) -> Result<()>;

    /// Completes the sentence "Resuming, ...", as in "after 2 rounds".
    fn position(&self, state: &Self::State) -> String;

    /// Tells the listener of the games that are about to be played.
    fn announce(&self, state: &Self::State);

    fn is_finished(&self, state: &Self::State) -> bool;

    /// Does the next piece of work. The state is saved even if this fails or is interrupted, so
    /// going on from it must give the same results as an unbroken run.
    fn step(&self, state: &mut Self::State) -> Result<StepEnd>;

    /// Picks the best of the versions that it has tried.
    fn finish(&self, state: Self::State) -> Result<Self::Outcome>;
}

/// Where a step ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepEnd {
    MidRound,
    /// A checkpoint is always saved here.
    EndOfRound,
}

/// Does whatever work is left, keeping a checkpoint in the results folder `out`.
pub fn improve<I: Improver>(
    mut improver: I,
    out: &Path,
    listener: &dyn Listener,
) -> Result<I::Outcome> {
    let checkpoint = Checkpoint::of(out, &improver.key().to_string());
    let resumed = checkpoint.load(|stored| improver.read(stored))?;
    if let Some(state) = &resumed {
        listener.note(&format!("Resuming, {}.", improver.position(state)));
    } else if let Some(file) = checkpoint.of_another_version() {
        let why = "is from another version of plylab and is left alone";
        listener.note(&format!("{} {why}, so the work starts again.", file.display()));
    }
    let state = resumed.map_or_else(|| improver.start(), Ok)?;
    let outcome = run(&improver, state, &checkpoint);
    listener.hear(Event::Ended);
    if outcome.as_ref().is_err_and(|error| error.is::<Stopped>()) {
        listener.note("Interrupted. The same command resumes.");
    }
    outcome
}

fn run<I: Improver>(
    improver: &I,
    mut state: I::State,
    checkpoint: &Checkpoint,
) -> Result<I::Outcome> {
    improver.announce(&state);
    let mut next_save = Instant::now() + SAVE_EVERY;
    while !improver.is_finished(&state) {
        let reached = improver.step(&mut state);
        if !matches!(reached, Ok(StepEnd::MidRound)) || Instant::now() > next_save {
            let began = Instant::now();
            improver.save(&state, checkpoint)?;
            next_save = Instant::now() + SAVE_EVERY.max(WORK_PER_SAVE * began.elapsed());
        }
        reached?;
    }
    improver.finish(state)
}

//! Finds the ideas that help a script, and their weights.
//!
//! The script first plays itself, to give samples. Candidates are then screened by successive
//! halving: all play a few games, and the better ones go on to play more. If a new script is
//! wanted, the finalists are stacked on it one by one, and the result is screened again.

use anyhow::{Context, Result, ensure};
use plylab_common::text::counted;
use plylab_experiment::stats::Evidence;
use plylab_experiment::{Event, Outlook};
use plylab_play::Entrant;
use plylab_script::Library;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Revision;
use super::candidates::{Candidate, Measures, finalists, rank};
use crate::pipeline::{Checkpoint, CheckpointReader, Improver, LoadText, Sparring, StepEnd};
use crate::samples::Sample;

/// The pairs that measure an idea at the usual effort. The other counts of pairs scale with them.
const USUAL_PAIRS: u64 = 500;
/// The pairs of games in which the script first plays itself.
const SELF_PLAY_PAIRS: u64 = 600;
const SAMPLES_A_GAME: usize = 20;
/// The regression reads this many of the latest samples.
const MOST_SAMPLES: usize = 50_000;
/// The most candidates in each stage of a screening, and the pairs that each of them plays.
type Stages = &'static [(usize, u64)];
const FIRST_SCREENING: Stages = &[(48, 48), (16, 96), (8, 160)];
const LATER_SCREENING: Stages = &[(32, 24), (8, 64)];
/// The candidates that are compiled together and played in one step.
const CANDIDATES_A_STEP: usize = 8;
/// The pairs that a finalist plays on top of those added before it.
const TRIAL_PAIRS: u64 = 250;
/// It is added if it is this likely to help.
const CONFIDENCE: f64 = 0.9;
/// The screenings that follow the first, when ideas are stacked.
const LATER_ROUNDS: usize = 3;

pub struct Adviser<'a> {
    /// The script as it was given, and as a text that ideas can be added to.
    pub original: &'a Entrant,
    pub script: &'a Revision,
    pub load: LoadText<'a>,
    /// Where the ideas come from.
    pub library: Library,
    /// Whether to make one script with several ideas.
    pub stacks: bool,
    /// The pairs of games that will measure each finalist.
    pub measuring_pairs: u64,
    pub sparring: Sparring<'a>,
}

pub struct Advice {
    /// The likeliest ideas, each at its best weight, the best first.
    pub finalists: Vec<Candidate>,
    /// The ideas that helped on top of each other, in the order added.
    pub stacked: Vec<Candidate>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct AdviceState {
    phase: AdvicePhase,
    /// The screenings that have been finished and stacked.
    round: usize,
    /// Those that the present phase is trying.
    candidates: Vec<Candidate>,
    /// Those of the first screening.
    finalists: Vec<Candidate>,
    stacked: Vec<Candidate>,
    /// The openings used so far, so that each stage plays new ones.
    openings: u64,
    games: u64,
    #[serde(skip)]
    samples: Vec<Sample>,
}

/// What comes next. Each `next` is a place among the candidates.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum AdvicePhase {
    #[default]
    SelfPlay,
    Propose,
    Screen {
        stage: usize,
        next: usize,
    },
    Stack {
        next: usize,
        has_added: bool,
    },
    Done,
}

impl AdviceState {
    fn stages(&self) -> Stages {
        if self.round == 0 { FIRST_SCREENING } else { LATER_SCREENING }
    }

    fn add_games(&mut self, results: Evidence, samples: Vec<Sample>) {
        self.games += results.games();
        self.samples.extend(samples);
        self.samples.drain(..self.samples.len().saturating_sub(MOST_SAMPLES));
    }
}

impl Adviser<'_> {
    /// The openings that it can use without playing any twice.
    pub fn openings(measuring_pairs: u64) -> usize {
        20 * measuring_pairs as usize
    }

    fn self_play(&self, state: &mut AdviceState) -> Result<()> {
        let player = &(self.load)(self.script.text())?;
        let (results, samples) = self.play([player, player], state, SELF_PLAY_PAIRS)?;
        state.add_games(results, samples);
        state.openings += self.scaled(SELF_PLAY_PAIRS);
        state.phase = AdvicePhase::Propose;
        Ok(())
    }

    fn propose(&self, state: &mut AdviceState) -> Result<()> {
        let player = (self.load)(self.script.with_all(&state.stacked).text())?;
        let heuristic = &player.searcher().context("only a script can be advised")?.heuristic;
        let measures = Measures::new(heuristic.rules(), self.library)?;
        let propose = || measures.propose(heuristic, self.script.language(), &state.samples);
        let candidates = self.sparring.runner.install(propose)?;
        ensure!(
            !candidates.is_empty() || state.round > 0,
            "no idea in the catalogue applies to this script and game"
        );
        state.candidates = candidates;
        state.phase = AdvicePhase::Screen { stage: 0, next: 0 };
        self.announce(state);
        Ok(())
    }

    /// Plays the next few candidates against the script.
    fn screen(&self, state: &mut AdviceState, stage: usize, next: usize) -> Result<()> {
        let &(most, pairs) = state.stages().get(stage).context("there is no such stage")?;
        state.candidates.truncate(most);
        let script = self.script.with_all(&state.stacked);
        let opponent = (self.load)(script.text())?;
        let group = state.candidates.par_iter().skip(next).take(CANDIDATES_A_STEP);
        let player = |each: &Candidate| (self.load)(script.with(&each.idea, each.weight).text());
        let players: Result<Vec<_>> = self.sparring.runner.install(|| group.map(player).collect());
        for (place, player) in (next..).zip(players?) {
            let (results, samples) = self.play([&player, &opponent], state, pairs)?;
            state.candidates[place].add_results(results.pairs);
            state.add_games(results, samples);
            state.phase = AdvicePhase::Screen { stage, next: place + 1 };
        }
        if next + CANDIDATES_A_STEP >= state.candidates.len() {
            state.openings += self.scaled(pairs);
            rank(&mut state.candidates);
            state.phase = AdvicePhase::Screen { stage: stage + 1, next: 0 };
            if stage + 1 == state.stages().len() {
                self.end_screening(state);
            }
        }
        Ok(())
    }

    fn end_screening(&self, state: &mut AdviceState) {
        state.candidates = finalists(&state.candidates);
        if state.round == 0 {
            state.finalists.clone_from(&state.candidates);
        }
        state.candidates.retain(|each| each.score() > 0.5);
        state.phase = if self.stacks && !state.candidates.is_empty() {
            AdvicePhase::Stack { next: 0, has_added: false }
        } else {
            AdvicePhase::Done
        };
        self.announce(state);
    }

    /// Adds the next finalist, if it helps on top of those before it.
    fn stack(&self, state: &mut AdviceState, next: usize, has_added: bool) -> Result<()> {
        let Some(candidate) = state.candidates.get(next).cloned() else {
            state.round += 1;
            let goes_on = has_added && state.round <= LATER_ROUNDS;
            state.phase = if goes_on { AdvicePhase::Propose } else { AdvicePhase::Done };
            return Ok(());
        };
        let without = self.script.with_all(&state.stacked);
        let with = without.with(&candidate.idea, candidate.weight);
        let players = [(self.load)(with.text())?, (self.load)(without.text())?];
        let (results, samples) = self.play(players.each_ref(), state, TRIAL_PAIRS)?;
        state.add_games(results, samples);
        state.openings += self.scaled(TRIAL_PAIRS);
        let helps = results.los() > CONFIDENCE;
        state.stacked.extend(helps.then_some(candidate));
        state.phase = AdvicePhase::Stack { next: next + 1, has_added: has_added || helps };
        Ok(())
    }

    /// Scales a usual count of pairs to this job's effort. It is capped, since an opening played
    /// twice would give the same games, and they would count as new evidence.
    fn scaled(&self, pairs: u64) -> u64 {
        (pairs * self.measuring_pairs).div_ceil(USUAL_PAIRS).min(self.sparring.seen.len() as u64)
    }

    fn play(
        &self,
        players: [&Entrant; 2],
        state: &AdviceState,
        pairs: u64,
    ) -> Result<(Evidence, Vec<Sample>)> {
        self.sparring.play(players, state.openings, self.scaled(pairs), SAMPLES_A_GAME)
    }

    /// The pairs that a screening has still to play.
    fn pairs_left(&self, state: &AdviceState, stage: usize, next: usize) -> u64 {
        let stages = state.stages().iter().enumerate().skip(stage);
        let left = stages.map(|(place, &(most, pairs))| {
            let played = if place == stage { next } else { 0 };
            most.min(state.candidates.len()).saturating_sub(played) as u64 * self.scaled(pairs)
        });
        left.sum()
    }
}

impl Improver for Adviser<'_> {
    type State = AdviceState;
    type Outcome = Advice;

    fn key(&self) -> Value {
        json!({
            "matches": self.sparring.key(self.original),
            "stacks": self.stacks,
            "pairs": self.measuring_pairs,
        })
    }

    fn start(&mut self) -> Result<AdviceState> {
        Ok(AdviceState::default())
    }

    fn read(&mut self, stored: CheckpointReader<'_>) -> Result<AdviceState> {
        let (state, samples) = stored.header_with_samples(self.sparring.openings.rules())?;
        Ok(AdviceState { samples, ..state })
    }

    fn save(&self, state: &AdviceState, checkpoint: &Checkpoint) -> Result<()> {
        let needed = if self.is_finished(state) { &[][..] } else { &state.samples };
        checkpoint.save_with_samples(state, needed, self.sparring.openings.rules())
    }

    fn position(&self, state: &AdviceState) -> String {
        format!("with {} played", counted(state.games, "game"))
    }

    fn announce(&self, state: &AdviceState) {
        let (note, pairs) = match state.phase {
            AdvicePhase::SelfPlay => (
                "Playing the script against itself, to weigh each idea.",
                self.scaled(SELF_PLAY_PAIRS),
            ),
            AdvicePhase::Screen { stage, next } if state.round == 0 => {
                ("Trying each idea against the script.", self.pairs_left(state, stage, next))
            }
            AdvicePhase::Screen { stage, next } => (
                "Trying each idea against the improved script.",
                self.pairs_left(state, stage, next),
            ),
            AdvicePhase::Stack { next, .. } => (
                "Trying the best on top of each other.",
                self.scaled(TRIAL_PAIRS) * state.candidates.len().saturating_sub(next) as u64,
            ),
            AdvicePhase::Propose | AdvicePhase::Done => return,
        };
        let listener = self.sparring.listener;
        listener.hear(Event::Ended);
        listener.note(note);
        listener.hear(Event::Began { games: 2 * pairs, outlook: Outlook::Unknown });
    }

    fn is_finished(&self, state: &AdviceState) -> bool {
        matches!(state.phase, AdvicePhase::Done)
    }

    fn step(&self, state: &mut AdviceState) -> Result<StepEnd> {
        match state.phase {
            AdvicePhase::SelfPlay => self.self_play(state)?,
            AdvicePhase::Propose => self.propose(state)?,
            AdvicePhase::Screen { stage, next } => self.screen(state, stage, next)?,
            AdvicePhase::Stack { next, has_added } => self.stack(state, next, has_added)?,
            AdvicePhase::Done => {}
        }
        Ok(match state.phase {
            AdvicePhase::Propose | AdvicePhase::Done => StepEnd::EndOfRound,
            _ => StepEnd::MidRound,
        })
    }

    fn finish(&self, AdviceState { finalists, stacked, .. }: AdviceState) -> Result<Advice> {
        Ok(Advice { finalists, stacked })
    }
}

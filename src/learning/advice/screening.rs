//! Finds the ideas that help a script, and their weights.
//!
//! A regression on the script's own games proposes a weight for each idea. Such games can hide an
//! idea's worth, as they hide hunting's from a script that never wins an ending, so other weights
//! are tried beside it. Successive halving then spends the games on the candidates that win.

use anyhow::{Result, bail};
use plylab_engine::rules::Rules;
use plylab_experiment::stats::Pentanomial;
use plylab_experiment::{Event, Outlook};
use plylab_play::Entrant;
use plylab_script::{Heuristic, Script, Setup, Source};
use rayon::prelude::*;

use super::{Idea, Revision};
use crate::tuning::{Sample, Sparring, fit_weight, typical_size, values_of};

/// The pairs that measure an idea at the usual effort. The other counts of pairs scale with them.
const USUAL_PAIRS: u64 = 500;
/// The pairs of games in which the script first plays itself.
const SELF_PLAY_PAIRS: u64 = 600;
const SAMPLES_A_GAME: usize = 20;
/// The regression reads this many of the latest samples.
const MOST_SAMPLES: usize = 50_000;
/// A cautious weight moves the value by this share of its typical size.
const CAUTIOUS_SHARE: f64 = 0.04;
/// The most candidates in each stage, and the pairs that each of them plays.
type Stages = &'static [(usize, u64)];
const THOROUGH: Stages = &[(48, 48), (16, 96), (8, 160)];
const QUICK: Stages = &[(32, 24), (8, 64)];
/// The most ideas that a screening gives.
const FINALISTS: usize = 5;
/// The pairs that a finalist plays on top of those added before it.
const TRIAL_PAIRS: u64 = 250;
/// It is added if it is this likely to help.
const CONFIDENCE: f64 = 0.9;
/// The screenings that follow the first, when ideas are stacked.
const LATER_ROUNDS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub idea: Idea,
    /// On the script's own scale.
    pub weight: f64,
    results: Pentanomial,
}

pub struct Adviser<'a> {
    sparring: Sparring<'a>,
    /// Makes a player of a version of the script's text.
    load: &'a (dyn Fn(&str) -> Result<Entrant> + Sync),
    /// Each idea, with the script that measures it.
    ideas: Vec<(Idea, Heuristic)>,
    samples: Vec<Sample>,
    /// The pairs of openings used so far, so that each stage plays new ones.
    played: u64,
    measuring_pairs: u64,
}

impl<'a> Adviser<'a> {
    /// The openings that it can use without playing any twice.
    pub fn openings(measuring_pairs: u64) -> usize {
        20 * measuring_pairs as usize
    }

    pub fn new(
        sparring: Sparring<'a>,
        load: &'a (dyn Fn(&str) -> Result<Entrant> + Sync),
        rules: &Rules,
        measuring_pairs: u64,
    ) -> Result<Self> {
        let measure = |idea: Idea| {
            let script = Script::load(Source::new(&idea.name(), &idea.script()), rules)?;
            Ok((idea, Heuristic::new(&script, rules, &Setup::default())?))
        };
        let ideas = Idea::all(rules.kind()).map(measure).collect::<Result<_>>()?;
        Ok(Self { sparring, load, ideas, samples: Vec::new(), played: 0, measuring_pairs })
    }

    /// The likeliest ideas, each at its best weight, the best first.
    pub fn finalists(&mut self, script: &Revision) -> Result<Vec<Candidate>> {
        let player = &(self.load)(script.text())?;
        self.begin(
            "Playing the script against itself, to weigh each idea.",
            self.scaled(SELF_PLAY_PAIRS),
        );
        self.play([player, player], SELF_PLAY_PAIRS)?;
        self.played += self.scaled(SELF_PLAY_PAIRS);
        self.screen(script, THOROUGH, "Trying each idea against the script.")
    }

    /// Adds each finalist that helps on top of the last, and looks for more while any does.
    pub fn stack(
        &mut self,
        mut script: Revision,
        mut finalists: Vec<Candidate>,
    ) -> Result<(Revision, Vec<Candidate>)> {
        let mut added = Vec::new();
        for round in 0..=LATER_ROUNDS {
            let before = added.len();
            finalists.retain(|each| each.results.score().value > 0.5);
            self.begin(
                "Trying the best on top of each other.",
                self.scaled(TRIAL_PAIRS) * finalists.len() as u64,
            );
            for candidate in finalists {
                let next = script.with(candidate.idea, candidate.weight);
                let players = [(self.load)(next.text())?, (self.load)(script.text())?];
                let results = self.play(players.each_ref(), TRIAL_PAIRS)?;
                self.played += self.scaled(TRIAL_PAIRS);
                if results.los() > CONFIDENCE {
                    script = next;
                    added.push(Candidate { results, ..candidate });
                }
            }
            if added.len() == before || round == LATER_ROUNDS {
                break;
            }
            finalists =
                self.screen(&script, QUICK, "Trying each idea against the improved script.")?;
        }
        Ok((script, added))
    }

    fn screen(&mut self, script: &Revision, stages: Stages, note: &str) -> Result<Vec<Candidate>> {
        let (load, opponent) = (self.load, (self.load)(script.text())?);
        let mut candidates = self.sparring.runner.install(|| self.propose(script, &opponent))?;
        let counts = stages
            .iter()
            .map(|&(most, pairs)| most.min(candidates.len()) as u64 * self.scaled(pairs));
        self.begin(note, counts.sum());
        for &(most, pairs) in stages {
            candidates.truncate(most);
            let player = |each: &Candidate| load(script.with(each.idea, each.weight).text());
            let players: Result<Vec<_>> =
                self.sparring.runner.install(|| candidates.par_iter().map(player).collect());
            for (candidate, player) in candidates.iter_mut().zip(players?) {
                let more = self.play([&player, &opponent], pairs)?.0;
                candidate.results.0.iter_mut().zip(more).for_each(|(count, more)| *count += more);
            }
            self.played += self.scaled(pairs);
            rank(&mut candidates);
        }
        let mut finalists: Vec<Candidate> = Vec::new();
        for candidate in candidates {
            if finalists.len() < FINALISTS
                && finalists.iter().all(|each| each.idea != candidate.idea)
            {
                finalists.push(candidate);
            }
        }
        Ok(finalists)
    }

    /// Every idea's fitted weight, then every idea's second choice, and so on.
    fn propose(&self, script: &Revision, player: &Entrant) -> Result<Vec<Candidate>> {
        let heuristic = &player.searcher().expect("a script searches").heuristic;
        let (language, samples) = (script.language(), &self.samples);
        let Ok(mut values) = values_of(heuristic, samples) else {
            bail!("the script fails on some positions; `plylab check` shows where");
        };
        values.iter_mut().for_each(|value| *value /= language.magnification() as f32);
        let unit = typical_size(&values).unwrap_or(100.0);
        let weights = |(idea, measure): &(Idea, Heuristic)| {
            let measures = language.function_of(*idea).and(values_of(measure, samples).ok())?;
            let cautious = CAUTIOUS_SHARE * unit / typical_size(&measures)?;
            Some((*idea, weights_to_try(fit_weight(&values, measures, samples), cautious)))
        };
        let choices: Vec<_> = self.ideas.par_iter().filter_map(weights).collect();
        let nth = |place| {
            choices.iter().filter_map(move |(idea, weights): &(Idea, Vec<f64>)| {
                Some(Candidate {
                    idea: *idea,
                    weight: *weights.get(place)?,
                    results: Pentanomial::default(),
                })
            })
        };
        Ok((0..4).flat_map(nth).collect())
    }

    /// An opening played twice would give the same games, which would count as new evidence.
    fn scaled(&self, pairs: u64) -> u64 {
        (pairs * self.measuring_pairs).div_ceil(USUAL_PAIRS).min(self.sparring.seen.len() as u64)
    }

    fn begin(&self, note: &str, pairs: u64) {
        self.sparring.listener.hear(Event::Ended);
        self.sparring.listener.note(note);
        self.sparring.listener.hear(Event::Began { games: 2 * pairs, outlook: Outlook::Unknown });
    }

    fn play(&mut self, players: [&Entrant; 2], pairs: u64) -> Result<Pentanomial> {
        let pairs = self.scaled(pairs);
        let (results, samples) = self.sparring.play(players, self.played, pairs, SAMPLES_A_GAME)?;
        self.samples.extend(samples);
        self.samples.drain(..self.samples.len().saturating_sub(MOST_SAMPLES));
        Ok(results)
    }
}

/// The fitted weight, and those of some others that are not much like one before them.
fn weights_to_try(fitted: f64, cautious: f64) -> Vec<f64> {
    let mut weights: Vec<f64> = Vec::new();
    for weight in [fitted, cautious, fitted / 3.0, 2.0 * fitted] {
        let is_like = |other: &f64| (0.6..1.7).contains(&(weight / other));
        if weight.abs() > cautious / 10.0 && !weights.iter().any(is_like) {
            weights.push(format!("{weight:.1e}").parse().unwrap_or(weight));
        }
    }
    weights
}

/// The best first, but no idea's third weight before any other's first two, so that several
/// ideas reach the end.
fn rank(candidates: &mut Vec<Candidate>) {
    candidates.sort_by(|a, b| b.results.score().value.total_cmp(&a.results.score().value));
    let is_third = |place: usize| {
        candidates[..place].iter().filter(|each| each.idea == candidates[place].idea).count() >= 2
    };
    let mut ranked: Vec<_> =
        (0..candidates.len()).map(|place| (is_third(place), candidates[place])).collect();
    ranked.sort_by_key(|&(is_third, _)| is_third);
    *candidates = ranked.into_iter().map(|(_, candidate)| candidate).collect();
}

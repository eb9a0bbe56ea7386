//! Ideas at the weights that are worth trying, and their ranking.
//!
//! A regression on the script's own games proposes a weight for each idea. Those games can hide an
//! idea's worth: a script that never wins an ending shows no gain from hunting. So other weights
//! are tried too.

use anyhow::{Context, Result};
use plylab_engine::rules::Rules;
use plylab_experiment::stats::Pentanomial;
use plylab_script::{Heuristic, Library, Script, Setup, Source};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Idea;
use super::language::ScriptLanguage;
use crate::regression::{fit_weight, typical_size, values_of};
use crate::samples::Sample;

/// A cautious weight moves the value by this share of its typical size.
const CAUTIOUS_SHARE: f64 = 0.04;
const WEIGHTS_AN_IDEA: usize = 4;
/// The most ideas that come out of a screening.
const FINALISTS: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub idea: Idea,
    /// On the script's own scale.
    pub weight: f64,
    /// The pairs of games in which it scored 0, ½, 1, 1½ and 2.
    pairs: [u64; 5],
}

impl Candidate {
    pub(super) fn add_results(&mut self, results: Pentanomial) {
        self.pairs.iter_mut().zip(results.0).for_each(|(count, more)| *count += more);
    }

    pub(super) fn score(&self) -> f64 {
        Pentanomial(self.pairs).mean()
    }
}

/// Each idea for some game, with a script whose value is that idea's measure.
pub struct Measures(Vec<(Idea, Heuristic)>);

impl Measures {
    pub fn new(rules: &Rules, library: Library) -> Result<Self> {
        let measure = |idea: Idea| {
            let script = Script::load(Source::new(&idea.name(), &idea.script()), rules)?;
            Ok((idea, Heuristic::new(&script, rules, &Setup::default())?))
        };
        Idea::all(library, rules.kind()).map(measure).collect::<Result<_>>().map(Self)
    }

    /// Every idea at its fitted weight, then every idea at its second choice, and so on.
    pub fn propose(
        &self,
        script: &Heuristic,
        language: ScriptLanguage,
        samples: &[Sample],
    ) -> Result<Vec<Candidate>> {
        let mut values = (values_of(script, samples).ok())
            .context("the script fails on some positions; `plylab check` shows where")?;
        values.iter_mut().for_each(|value| *value /= language.magnification() as f32);
        let unit = typical_size(&values).unwrap_or(100.0);
        let weights = |(idea, measure): &(Idea, Heuristic)| {
            let measures = language.function_of(idea).and(values_of(measure, samples).ok())?;
            let cautious = CAUTIOUS_SHARE * unit / typical_size(&measures)?;
            Some((idea.clone(), weights_to_try(fit_weight(&values, measures, samples), cautious)))
        };
        let choices: Vec<_> = self.0.par_iter().filter_map(weights).collect();
        let nth = |place| {
            choices.iter().filter_map(move |(idea, weights): &(Idea, Vec<f64>)| {
                Some(Candidate { idea: idea.clone(), weight: *weights.get(place)?, pairs: [0; 5] })
            })
        };
        Ok((0..WEIGHTS_AN_IDEA).flat_map(nth).collect())
    }
}

/// The fitted weight and some others, leaving out any that is close to one before it.
fn weights_to_try(fitted: f64, cautious: f64) -> Vec<f64> {
    let choices: [f64; WEIGHTS_AN_IDEA] = [fitted, cautious, fitted / 3.0, 2.0 * fitted];
    let mut weights: Vec<f64> = Vec::new();
    for weight in choices {
        let is_like = |other: &f64| (0.6..1.7).contains(&(weight / other));
        if weight.abs() > cautious / 10.0 && !weights.iter().any(is_like) {
            weights.push(format!("{weight:.1e}").parse().unwrap_or(weight));
        }
    }
    weights
}

/// Sorts by score, but puts an idea's third and fourth weights last, so that several ideas reach
/// the end of a screening.
pub fn rank(candidates: &mut Vec<Candidate>) {
    candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));
    let is_third = |place: usize| {
        candidates[..place].iter().filter(|each| each.idea == candidates[place].idea).count() >= 2
    };
    let mut ranked: Vec<_> =
        (0..candidates.len()).map(|place| (is_third(place), candidates[place].clone())).collect();
    ranked.sort_by_key(|&(is_third, _)| is_third);
    *candidates = ranked.into_iter().map(|(_, candidate)| candidate).collect();
}

/// The first few ideas of a ranking, each at its best weight.
pub fn finalists(ranked: &[Candidate]) -> Vec<Candidate> {
    let mut finalists: Vec<Candidate> = Vec::new();
    for candidate in ranked {
        if finalists.len() < FINALISTS && finalists.iter().all(|each| each.idea != candidate.idea) {
            finalists.push(candidate.clone());
        }
    }
    finalists
}

//! What a reader must know before trusting a run's figures.

use plylab_common::text::{counted, grouped};

use super::format::percent;
use super::summary::Summary;
use super::tally::Failures;

impl Summary {
    /// In sentences.
    pub fn notes(&self) -> Vec<String> {
        let sprt = self.sprt().map(|state| state.sentences([self.name(0), self.name(1)]));
        let notes = sprt.into_iter().chain(self.fallback_notes());
        notes.chain(self.progress_notes()).chain(self.opening_notes()).collect()
    }

    fn fallback_notes(&self) -> impl Iterator<Item = String> {
        let note = |(player, failures): (usize, &Failures)| {
            format!(
                "{} failed in {} of its {} ({}), and the example heuristic's value was used.",
                self.name(player),
                grouped(failures.fallbacks),
                counted(failures.evals, "evaluation"),
                percent(failures.fallbacks as f64 / failures.evals.max(1) as f64)
            )
        };
        self.failures.iter().enumerate().filter(|(_, failures)| failures.fallbacks > 0).map(note)
    }

    fn progress_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(shard) = self.manifest.shard {
            notes.push(format!("This is shard {shard} alone; `plylab merge` joins the shards."));
        }
        let planned = self.manifest.planned_games();
        if self.games < planned && self.sprt().is_none_or(|state| state.verdict.is_none()) {
            notes.push(format!(
                "The run is unfinished, with {} of its {} games played; the same command resumes it.",
                grouped(self.games),
                grouped(planned)
            ));
        }
        if self.unpaired > 0 {
            let games = counted(self.unpaired, "game");
            notes.push(format!("The scores leave out {games} not yet played from the other side."));
        }
        notes
    }

    fn opening_notes(&self) -> Vec<String> {
        let (manifest, mut notes) = (&self.manifest, Vec::new());
        let fewest = manifest.variants.iter().map(|variant| variant.openings.count as u64).min();
        if let Some(openings) = fewest.filter(|&openings| 2 * openings < manifest.games) {
            notes.push(format!(
                "With only {} to be had, a pairing plays {} games, not {}.",
                counted(openings, "opening"),
                grouped(2 * openings),
                grouped(manifest.games)
            ));
        }
        if fewest == Some(1) && self.variants.iter().any(|variant| variant.pairings.len() > 1) {
            let caveat = "the standings' intervals say nothing of how other openings would go";
            notes.push(format!("Every game began from one opening, so {caveat}."));
        }
        let pairings = self.variants.iter().flat_map(|variant| variant.pairings.values());
        let repeats: u64 =
            pairings.filter_map(|results| Some(results.games() - results.distinct()?)).sum();
        if repeats > 0 {
            notes.push(format!(
                "Openings run into each other, and {} only repeat others. The verdicts allow for \
                 that; ratings, win rates, SPRT and the CSV figures do not, and are less sure than \
                 they look.",
                counted(repeats, "game")
            ));
        }
        notes
    }
}

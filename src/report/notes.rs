//! What a reader must know before trusting a run's figures.

use plylab_common::text::{counted, grouped};

use super::format::percent;
use super::results::CallCounts;
use super::summary::Summary;

/// More players whose calls failed are counted rather than named.
const MOST_FAILING: usize = 5;

impl Summary {
    /// In sentences.
    pub fn notes(&self) -> Vec<String> {
        if self.manifest.grading().is_some() {
            return self.grading_notes();
        }
        let sprt = self.sprt().map(|state| state.sentences([self.name(0), self.name(1)]));
        let notes = sprt.into_iter().chain(self.fallback_notes());
        notes.chain(self.progress_notes()).chain(self.opening_notes()).collect()
    }

    /// Those with the largest share of failed calls come first.
    fn fallback_notes(&self) -> Vec<String> {
        let failing = self.failures.iter().enumerate();
        let mut failing: Vec<_> = failing
            .filter_map(|(player, it)| Some((player, it.calls, it.calls.failed_share()?)))
            .collect();
        failing.sort_by(|a, b| b.2.total_cmp(&a.2));
        let note = |&(player, CallCounts { all, failed }, share): &(usize, CallCounts, f64)| {
            format!(
                "{} failed in {} of its {} ({}), and the example heuristic's value was used.",
                self.name(player),
                grouped(failed),
                counted(all, "evaluation"),
                percent(share)
            )
        };
        let others = failing.len().saturating_sub(MOST_FAILING) as u64;
        let rest = (others > 0).then(|| {
            format!(
                "Calls of {} failed too; standings.csv counts them.",
                counted(others, "other player")
            )
        });
        failing.iter().take(MOST_FAILING).map(note).chain(rest).collect()
    }

    /// The marks have their own notes of what went wrong.
    fn grading_notes(&self) -> Vec<String> {
        let unfinished = "The grading is unfinished, so there are no marks yet; the same command \
                          resumes it.";
        self.shard_note()
            .into_iter()
            .chain(self.lacks_verdicts.then(|| unfinished.into()))
            .collect()
    }

    fn shard_note(&self) -> Option<String> {
        let shard = self.manifest.shard?;
        Some(format!("This is shard {shard} alone; `plylab merge` joins the shards."))
    }

    fn progress_notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.shard_note());
        let planned = self.manifest.planned_games();
        if self.games < planned && self.sprt().is_none_or(|state| state.verdict.is_none()) {
            let remedy = match self.manifest.version == env!("CARGO_PKG_VERSION") {
                true => "the same command resumes it",
                false => "another version of plylab began it, so the same command starts afresh",
            };
            notes.push(format!(
                "The run is unfinished, with {} of its {} games played; {remedy}.",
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
        let counts = || manifest.variants.iter().map(|variant| variant.openings.count as u64);
        let fewest = counts().min();
        let scope = if fewest == counts().max() { "" } else { " in some variants" };
        if let Some(openings) = fewest.filter(|&openings| 2 * openings < manifest.games) {
            notes.push(format!(
                "With only {} to be had, a pairing plays {} games{scope}, not {}.",
                counted(openings, "opening"),
                grouped(2 * openings),
                grouped(manifest.games)
            ));
        }
        if fewest == Some(1) && self.variants.iter().any(|variant| variant.pairings.len() > 1) {
            let caveat = "the standings' intervals say nothing of how other openings would go";
            notes.push(format!("Every game{scope} began from one opening, so {caveat}."));
        }
        let pairings = || self.variants.iter().flat_map(|variant| variant.pairings.values());
        if pairings().any(|results| results.has_many_repeats()) {
            notes.push(format!(
                "Openings run into each other, and {} only repeat others. Every interval and test \
                 allows for that.",
                counted(pairings().map(|results| results.evidence.repeats).sum(), "game")
            ));
        }
        notes
    }
}

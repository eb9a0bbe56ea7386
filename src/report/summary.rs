//! A run's results: the one source of its tables, charts, page and terminal output.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;

use super::standings::{self, Standing};
use super::tally::{Ended, Failures, Results, Tally};
use super::verdict::{self, SprtState};
use crate::experiment::record::{Manifest, Record, SprtBounds};
use crate::rules::Reason;
use crate::stats::Sprt;
use crate::text::{counted, grouped};

#[derive(Debug)]
pub struct Summary {
    pub folder: PathBuf,
    pub manifest: Manifest,
    /// How many games are stored.
    pub games: u64,
    /// Those whose other half is missing, and which the tables therefore leave out.
    unpaired: u64,
    /// The variants that have a whole pair of games.
    pub variants: Vec<VariantSummary>,
    /// By player.
    pub failures: Vec<Failures>,
}

#[derive(Debug)]
pub struct VariantSummary {
    /// Its place among the manifest's variants.
    pub index: usize,
    pub name: String,
    /// By the two players, seen from the one listed earlier.
    pub pairings: BTreeMap<[usize; 2], Results>,
    /// Best first.
    pub standings: Vec<Standing>,
    pub endings: BTreeMap<Reason, Ended>,
}

impl VariantSummary {
    /// What `player` scored against `opponent`, if they met.
    pub fn between(&self, player: usize, opponent: usize) -> Option<Results> {
        let reversed = || self.pairings.get(&[opponent, player]).map(|results| results.reversed());
        self.pairings.get(&[player, opponent]).copied().or_else(reversed)
    }

    /// The pairings, the better placed player first and the best players' first.
    pub fn pairings_by_rank(&self) -> impl Iterator<Item = ([usize; 2], Results)> {
        let from = |place: usize| self.standings[place..].iter().map(|standing| standing.player);
        from(0).enumerate().flat_map(move |(place, a)| {
            from(place + 1).filter_map(move |b| Some(([a, b], self.between(a, b)?)))
        })
    }
}

impl Summary {
    pub(super) fn new(Record { folder, manifest }: Record, tally: Tally) -> Self {
        let variants = (tally.variants.into_par_iter().enumerate())
            .filter(|(_, variant)| !variant.pairings.is_empty())
            .map(|(index, variant)| VariantSummary {
                index,
                name: manifest.variants[index].name.clone(),
                standings: standings::rank(&variant, &manifest),
                pairings: variant.pairings,
                endings: variant.endings,
            })
            .collect();
        let unpaired = tally.unpaired.len() as u64;
        Self { folder, manifest, games: tally.games, unpaired, variants, failures: tally.failures }
    }

    pub fn name(&self, player: usize) -> &str {
        &self.manifest.variants[0].players[player].name
    }

    /// Whether a player lost a game through a fault, or was left out.
    pub fn anything_failed(&self) -> bool {
        !self.manifest.left_out.is_empty()
            || self.failures.iter().any(|failures| failures.games > 0)
    }

    /// Who of two players is stronger and by how much, or what it would take to tell.
    pub fn verdict(&self, players: [usize; 2], results: Results) -> String {
        verdict::of_pairing(players.map(|player| self.name(player)), results)
    }

    pub fn sprt(&self) -> Option<SprtState> {
        let SprtBounds { elo0, elo1 } = self.manifest.sprt?;
        let results = self.variants.first().and_then(|variant| variant.between(0, 1));
        let (test, pairs) = (Sprt { elo0, elo1 }, results.unwrap_or_default().pairs);
        Some(SprtState { test, llr: test.llr(pairs), verdict: test.verdict(pairs) })
    }

    /// What all the games have in common, such as "8×8 draughts, depth 6, 1,872 games".
    pub fn scope(&self) -> String {
        let rules = || self.manifest.variants.iter().map(|variant| variant.rules);
        let game = shared(rules().map(|rules| rules.to_string()))
            .or_else(|| shared(rules().map(|rules| rules.kind().to_string())));
        let searchers = || self.manifest.players().filter(|player| player.script.is_some());
        let limits = ["depth", "nodes", "time", "width"].into_iter().filter_map(|key| {
            let value = shared(searchers().map(|player| player.keys.get(key)))??;
            Some(format!("{key} {value}"))
        });
        let parts = game.into_iter().chain(limits).chain([counted(self.games, "game")]);
        parts.collect::<Vec<_>>().join(", ")
    }

    /// What a reader must know before trusting the figures, in sentences.
    pub fn notes(&self) -> Vec<String> {
        let (manifest, sprt) = (&self.manifest, self.sprt());
        let mut notes = Vec::new();
        notes.extend(sprt.map(|state| verdict::of_sprt([self.name(0), self.name(1)], state)));
        if let Some(shard) = manifest.shard {
            notes.push(format!("This is shard {shard} alone; `plylab merge` joins the shards."));
        }
        let planned = manifest.planned_games();
        if self.games < planned && sprt.is_none_or(|state| state.verdict.is_none()) {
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
        notes
    }
}

/// The one value that all of these have, if they do.
fn shared<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|value| value == *first))
}

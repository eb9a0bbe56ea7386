//! A run's results: the one source of its tables, charts, page and terminal output.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use plylab_common::text::counted;
use plylab_engine::rules::Reason;
use plylab_experiment::grading::Marks;
use plylab_experiment::is_finished;
use plylab_experiment::record::{
    Manifest, PairingSystem, PlayerRecord, Record, SprtBounds, Variant,
};
use plylab_experiment::stats::Sprt;
use plylab_learning::analysis::Analysis;
use rayon::prelude::*;

use super::format::{interval, lead, signed};
use super::game_title;
use super::labels::Labels;
use super::results::MatchResults;
use super::standings::{self, Standing};
use super::supply::OpeningSupply;
use super::tally::{EndingTotals, Failures, RunTally};
use super::verdict::{SprtState, Verdict};
use super::won_endings::WonEndings;

/// Whom a report is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Owner,
    /// Anybody: the record has aliases, and no scripts.
    Public,
}

#[derive(Debug)]
pub struct Summary {
    pub audience: Audience,
    pub analysis: Option<Analysis>,
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub labels: Labels,
    /// Those of a graded folder, once it is whole.
    pub marks: Option<Marks>,
    /// Whether it is a graded folder, or a shard of one, that has games still to play.
    pub(super) lacks_verdicts: bool,
    /// How many games are stored.
    pub games: u64,
    /// Those whose other half is missing, and which the tables therefore leave out.
    pub(super) unpaired: u64,
    /// The variants that have a whole pair of games.
    pub variants: Vec<VariantSummary>,
    /// By player.
    pub failures: Vec<Failures>,
    pub(super) won_endings: WonEndings,
}

#[derive(Debug)]
pub struct VariantSummary {
    /// Its place among the manifest's variants.
    pub index: usize,
    pub name: String,
    /// By the two players, seen from the one listed earlier.
    pub pairings: BTreeMap<[usize; 2], MatchResults>,
    /// Best first.
    pub standings: Vec<Standing>,
    pub endings: BTreeMap<Reason, EndingTotals>,
    /// The player from which Elo is shown, where all the others met that one alone.
    pub reference: Option<usize>,
    /// For each player, the first of which it is a copy, or else itself.
    originals: Vec<usize>,
    supply: OpeningSupply,
}

impl VariantSummary {
    /// What `player` scored against `opponent`, if they met.
    pub fn between(&self, player: usize, opponent: usize) -> Option<MatchResults> {
        let reversed = || self.pairings.get(&[opponent, player]).map(|results| results.reversed());
        self.pairings.get(&[player, opponent]).copied().or_else(reversed)
    }

    pub fn verdict(&self, [player, opponent]: [usize; 2]) -> Option<Verdict<'_>> {
        let are_copies = self.originals[player] == self.originals[opponent];
        Some(Verdict { results: self.between(player, opponent)?, are_copies, supply: &self.supply })
    }

    /// Every pairing, the better placed player first and the best players' first.
    pub fn verdicts(&self) -> impl Iterator<Item = ([usize; 2], Verdict<'_>)> {
        let places = self.places();
        let by_place = |&[a, b]: &[usize; 2]| [places[a].min(places[b]), places[a].max(places[b])];
        let mut pairings: Vec<_> = self.pairings.keys().map(by_place).collect();
        pairings.sort_unstable();
        self.verdicts_at(pairings)
    }

    /// The pairings of those who stand next to each other, the best first.
    pub fn neighbours_verdicts(&self) -> impl Iterator<Item = ([usize; 2], Verdict<'_>)> {
        self.verdicts_at((1..self.standings.len()).map(|place| [place - 1, place]).collect())
    }

    fn verdicts_at(
        &self,
        places: Vec<[usize; 2]>,
    ) -> impl Iterator<Item = ([usize; 2], Verdict<'_>)> {
        let players = places.into_iter().map(|both| both.map(|place| self.standings[place].player));
        players.filter_map(|players| Some((players, self.verdict(players)?)))
    }

    /// By player: its place in the standings, from 0.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.standings.len()];
        (0..).zip(&self.standings).for_each(|(place, standing)| places[standing.player] = place);
        places
    }

    /// A player's Elo and its interval, for a table: the lead over the reference, just as the
    /// verdict gives it, or else the rating.
    pub fn elo_cells(&self, &Standing { player, elo, .. }: &Standing) -> [String; 2] {
        match self.reference.map(|reference| self.between(player, reference)) {
            None => [signed(elo.value), interval(elo)],
            Some(Some(results)) => [lead(results.elo()), interval(results.elo())],
            Some(None) if self.reference == Some(player) => ["0".into(), String::new()],
            Some(None) => Default::default(),
        }
    }
}

impl Summary {
    pub(super) fn new(record: Record, tally: RunTally, analysis: Option<Analysis>) -> Result<Self> {
        let marks = Marks::read(&record)?;
        let lacks_verdicts =
            record.manifest.grading().is_some() && marks.is_none() && !is_finished(&record)?;
        let Record { folder, manifest } = record;
        let variants: Vec<_> = (tally.variants.into_par_iter().enumerate())
            .filter(|(_, variant)| !variant.pairings.is_empty())
            .map(|(index, variant)| {
                let standings = standings::rank(&variant, &manifest);
                let reference = match (manifest.pairing, &standings[..]) {
                    (PairingSystem::Gauntlet, _) => Some(0),
                    (_, [_, second]) => Some(second.player),
                    _ => None,
                };
                VariantSummary {
                    index,
                    name: manifest.variants[index].name.clone(),
                    pairings: variant.pairings,
                    standings,
                    endings: variant.endings,
                    reference,
                    originals: originals(&manifest.variants[index]),
                    supply: OpeningSupply::of(&manifest.variants[index], &manifest),
                }
            })
            .collect();
        let (games, unpaired) = (tally.games, tally.unpaired.len() as u64);
        let mut won_endings = tally.won_endings;
        for VariantSummary { index, standings, .. } in &variants {
            for Standing { player, results, .. } in standings {
                won_endings.discount(*index, *player, results.evidence.distinct_share());
            }
        }
        let labels = Labels::new(&manifest);
        Ok(Self {
            audience: Audience::Owner,
            marks,
            lacks_verdicts,
            analysis,
            folder,
            manifest,
            labels,
            games,
            unpaired,
            variants,
            failures: tally.failures,
            won_endings,
        })
    }

    pub fn name(&self, player: usize) -> &str {
        &self.manifest.variants[0].players[player].name
    }

    /// A player's name, cut short for a page or a chart.
    pub fn label(&self, player: usize) -> &str {
        &self.labels.players[player]
    }

    /// Whether a player lost a game through a fault, or was left out.
    pub fn anything_failed(&self) -> bool {
        !self.manifest.left_out.is_empty()
            || self.failures.iter().any(|failures| failures.faults.games() > 0)
    }

    pub fn sprt(&self) -> Option<SprtState> {
        let SprtBounds { elo0, elo1 } = self.manifest.sprt?;
        let results = self.variants.first().and_then(|variant| variant.between(0, 1));
        let (test, results) = (Sprt { elo0, elo1 }, results.unwrap_or_default());
        let (llr, verdict) = (test.llr(results.evidence), test.verdict(results.evidence));
        let players = &self.manifest.variants[0].players;
        Some(SprtState {
            test,
            llr,
            verdict,
            results,
            are_copies: players[0].is_copy_of(&players[1]),
        })
    }

    /// What all the games have in common, such as "8×8 draughts, depth 6, 1,872 games".
    pub fn scope(&self) -> String {
        let game = game_title::shared_by(&self.manifest.variants);
        let searches = |player: &&PlayerRecord| match self.audience {
            Audience::Owner => player.script.is_some(),
            Audience::Public => player.keys.has_limit(),
        };
        let searchers = || self.manifest.players().filter(searches);
        let keys = ["depth", "nodes", "time", "clock", "width", "quiescence", "endgames"];
        let limits = keys.into_iter().filter_map(|key| {
            let value = shared(searchers().map(|player| player.keys.get(key)))??;
            match (key, value.as_str()) {
                ("quiescence", "true") | ("endgames", "0") => None,
                ("quiescence", _) => Some("no quiescence".into()),
                ("endgames", _) => Some(format!("endgame tables of {value} pieces")),
                _ => Some(format!("{key} {value}")),
            }
        });
        let parts = game.into_iter().chain(limits).chain([counted(self.games, "game")]);
        parts.collect::<Vec<_>>().join(", ")
    }

    /// The sample and how it was played, as sentences for a caption.
    pub fn method(&self) -> String {
        let pairings = self.variants.iter().flat_map(|variant| variant.pairings.values());
        let played = match shared(pairings.map(|results| results.games())) {
            Some(games) if games < self.games => {
                format!("Each pairing played {}, taking", counted(games, "game"))
            }
            _ => "The players took".into(),
        };
        format!(
            "{}. {played} both sides of each opening (seed {}).",
            self.scope(),
            self.manifest.seed
        )
    }

    pub fn is_gauntlet(&self) -> bool {
        self.manifest.pairing == PairingSystem::Gauntlet
    }

    /// Why a gauntlet's first player may stand below a lower score, after a space. Otherwise empty.
    pub fn gauntlet_ranking(&self) -> String {
        if !self.is_gauntlet() || self.labels.players.len() <= 2 {
            return String::new();
        }
        format!(
            " The others played only {}, so its score cannot be compared with theirs. \
             It is ranked as if it had scored 50%: below those who beat it, and above those whom it beat.",
            self.label(0)
        )
    }
}

fn originals(Variant { players, .. }: &Variant) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let original = |(own, player): (usize, &PlayerRecord)| match player.copy_key() {
        Some(key) => *firsts.entry(key).or_insert(own),
        None => own,
    };
    players.iter().enumerate().map(original).collect()
}

/// The one value that all of these have, if they do.
fn shared<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|value| value == *first))
}

//! The versions of a script that have played, from the copies that results folders keep.

use std::path::Path;

use anyhow::Result;
use plylab_common::text::counted;
use plylab_engine::rules::Rules;
use plylab_experiment::record::{PlayerRecord, Record};
use plylab_experiment::stats::Evidence;
use plylab_play::Keys;
use plylab_report as report;
use plylab_report::chart::{self, Caption, Chart, Panel, Series};

use super::{Conditions, Lab, Workspace};

/// The chart has room for this many of the latest versions.
const CHARTED: usize = 30;

#[derive(Default)]
pub struct History {
    /// The oldest first.
    pub versions: Vec<Version>,
    pub opponents: Vec<PastOpponent>,
}

pub struct Version {
    pub number: usize,
    /// When it first played, in milliseconds since 1970.
    pub time: u64,
    /// A results folder that holds it, and its place among the players there.
    pub folder: String,
    pub player: usize,
    /// Its longest match against each of the opponents.
    pub matches: Vec<Option<Evidence>>,
}

pub struct PastOpponent {
    pub name: String,
    /// An opponent that has been edited, or searches otherwise, is another.
    fingerprint: String,
}

impl Lab<'_> {
    /// Every version is listed, but only games under these conditions are scored.
    pub fn history(
        &self,
        workspace: &Workspace,
        script: &str,
        conditions: &Conditions,
    ) -> Result<History> {
        let (mut history, rules) = (History::default(), conditions.rules()?);
        workspace.locate(script)?;
        let records = workspace.records(workspace.list().runs);
        let book = workspace.number_versions(&records)?;
        for (run, record) in records.iter().rev().take_while(|_| !self.interrupt.is_raised()) {
            let Some(record) = record else { continue };
            let as_version = |(place, player): (usize, &PlayerRecord)| {
                let id = book.find(workspace, player).filter(|id| id.script == script)?;
                Some((place, id))
            };
            let players = &record.manifest.variants[0].players;
            let Some((own, id)) = players.iter().enumerate().find_map(as_version) else { continue };
            let known = history.versions.iter().position(|known| known.number == id.number);
            let version = known.unwrap_or_else(|| {
                history.versions.push(Version {
                    number: id.number,
                    time: id.time,
                    folder: run.folder.clone(),
                    player: own,
                    matches: Vec::new(),
                });
                history.versions.len() - 1
            });
            if is_comparable(record, own, &rules, &conditions.keys) {
                history.score(version, own, &record.folder);
            }
        }
        history.versions.sort_by_key(|version| version.number);
        for version in &mut history.versions {
            version.matches.resize(history.opponents.len(), None);
        }
        Ok(history)
    }
}

/// Whether a run is a plain match under these rules, in which the player had these keys.
fn is_comparable(record: &Record, player: usize, rules: &Rules, keys: &Keys) -> bool {
    let [variant] = &record.manifest.variants[..] else { return false };
    record.manifest.job.is_none()
        && variant.rules == *rules
        && variant.openings.fen.is_none()
        && variant.players[player].keys == *keys
        && variant.players[player].parameters.is_empty()
}

impl History {
    fn score(&mut self, version: usize, own: usize, folder: &Path) {
        let Ok(summary) = report::read(folder) else { return };
        for (other, player) in summary.manifest.variants[0].players.iter().enumerate() {
            let results = summary.variants.first().and_then(|variant| variant.between(own, other));
            let (Some(results), Some(fingerprint)) = (results, &player.fingerprint) else {
                continue;
            };
            let opponent = self.opponent(summary.label(other), fingerprint);
            let matches = &mut self.versions[version].matches;
            matches.resize(self.opponents.len(), None);
            if matches[opponent].is_none_or(|known| known.games() < results.games()) {
                matches[opponent] = Some(results.evidence);
            }
        }
    }

    fn opponent(&mut self, label: &str, fingerprint: &str) -> usize {
        let opponents = &mut self.opponents;
        opponents.iter().position(|known| known.fingerprint == fingerprint).unwrap_or_else(|| {
            let numbered = (2..).map(|number| format!("{label} ({number})"));
            let mut names = std::iter::once(label.to_owned()).chain(numbered);
            let name = names.find(|name| opponents.iter().all(|known| known.name != *name));
            opponents.push(PastOpponent {
                name: name.unwrap_or_default(),
                fingerprint: fingerprint.into(),
            });
            opponents.len() - 1
        })
    }

    /// A line for each opponent, if there is any.
    pub fn chart(&self) -> Option<Chart> {
        let first = self.versions.len().saturating_sub(CHARTED);
        let numbers: Vec<_> =
            self.versions[first..].iter().map(|it| it.number.to_string()).collect();
        let series = |(place, opponent): (usize, &PastOpponent)| {
            let score = |version: &Version| version.matches[place].map(Evidence::score);
            let scores = self.versions[first..].iter().map(score).collect();
            Series { name: format!("against {}", opponent.name), scores }
        };
        let data = self.opponents.iter().enumerate().map(series).collect();
        let matches = self.versions[first..].iter().flat_map(|it| it.matches.iter().flatten());
        let games = counted(matches.map(|it| it.games()).max().unwrap_or(0), "game");
        let caption = Caption {
            title: "Win rate by version".into(),
            subtitle: format!(
                "Each point is one match, of up to {games}. \
                 A draw counts as half a win. Error bars are 95% intervals."
            ),
        };
        let panels = [Panel { heading: String::new(), data }];
        (!self.opponents.is_empty()).then(|| chart::sweep(&caption, "Version", &numbers, &panels))
    }
}

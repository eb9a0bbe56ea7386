//! The versions of a script that have played, from the copies that results folders keep.

use std::path::Path;

use anyhow::Result;
use plylab_common::text::is_same;
use plylab_engine::rules::Rules;
use plylab_experiment::record::{PlayerRecord, Record, SCRIPTS_FOLDER};
use plylab_experiment::stats::Evidence;
use plylab_play::Keys;
use plylab_report::chart::{self, Caption, Chart, Panel, Series};
use plylab_report::{self as report, percent};
use serde::Serialize;

use super::{Conditions, Lab, Workspace};

/// The chart has room for this many of the latest versions.
const CHARTED: usize = 30;

#[derive(Default, Serialize)]
pub struct History {
    /// The oldest first.
    pub versions: Vec<Version>,
    pub opponents: Vec<Opponent>,
}

#[derive(Serialize)]
pub struct Version {
    /// The first results folder in which it played, and when.
    pub run: String,
    pub time: u64,
    /// Its copy there.
    pub file: String,
    /// Such as `62.5%`, for each of the opponents.
    pub scores: Vec<Option<String>>,
    #[serde(skip)]
    identity: String,
    /// Its longest match against each of the opponents.
    #[serde(skip)]
    matches: Vec<Option<Evidence>>,
}

#[derive(Serialize)]
pub struct Opponent {
    pub name: String,
    /// An opponent that has been edited, or searches otherwise, is another.
    #[serde(skip)]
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
        let script = workspace.confine(script.as_ref())?;
        let runs = workspace.list().runs;
        for run in runs.iter().rev().take_while(|_| !self.interrupt.is_raised()) {
            // A damaged folder says so when it is opened, and must not hide the others.
            let Ok(record) = workspace.record(&run.name) else { continue };
            let is_it = |player: &PlayerRecord| {
                is_same(&workspace.root().join(&player.who), &script)
                    && player.parameters.is_empty()
            };
            let players = &record.manifest.variants[0].players;
            let Some(own) = players.iter().position(is_it) else { continue };
            let Some(copy) = &players[own].script else { continue };
            let known = history.versions.iter().position(|known| known.identity == copy.identity());
            let version = known.unwrap_or_else(|| {
                history.versions.push(Version {
                    run: run.name.clone(),
                    time: run.time,
                    file: format!("{}/{SCRIPTS_FOLDER}/{}", run.name, copy.file),
                    scores: Vec::new(),
                    identity: copy.identity(),
                    matches: Vec::new(),
                });
                history.versions.len() - 1
            });
            if is_comparable(&record, own, &rules, &conditions.keys) {
                history.score(version, own, &record.folder);
            }
        }
        for Version { matches, scores, .. } in &mut history.versions {
            matches.resize(history.opponents.len(), None);
            scores.extend(matches.iter().map(|pairs| pairs.map(|it| percent(it.score().value))));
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
            opponents
                .push(Opponent { name: name.unwrap_or_default(), fingerprint: fingerprint.into() });
            opponents.len() - 1
        })
    }

    /// A line for each opponent, if there is any.
    pub fn chart(&self) -> Option<Chart> {
        let first = self.versions.len().saturating_sub(CHARTED);
        let numbers: Vec<_> = (first..self.versions.len()).map(|at| (at + 1).to_string()).collect();
        let series = |(place, opponent): (usize, &Opponent)| {
            let score = |version: &Version| version.matches[place].map(Evidence::score);
            let scores = self.versions[first..].iter().map(score).collect();
            Series { name: format!("against {}", opponent.name), scores }
        };
        let data = self.opponents.iter().enumerate().map(series).collect();
        let caption = Caption {
            title: "Win rate by version".into(),
            subtitle: "A draw counts as half a win. Error bars are 95% intervals.".into(),
        };
        let panels = [Panel { heading: String::new(), data }];
        (!self.opponents.is_empty()).then(|| chart::sweep(&caption, "Version", &numbers, &panels))
    }
}

//! Whether a run is unfinished, what it has kept, and whether it can go on.

use std::path::Path;

use anyhow::{Error, Result, anyhow};
use plylab_common::text::{counted, grouped};
use plylab_experiment::record::{Contents, Record, TUNING_FOLDER};
use plylab_lab::jobs::Request;
use plylab_lab::{Language, ListedRun, StoredVersion, Workspace};
use plylab_learning::analysis::Analysis;
use serde::Serialize;
use serde_json::{Map, Value};

use super::bench::Bench;
use super::journal::{JobJournal, UnfinishedJob};

/// A run that has not come to its end. It may be the one that is running now.
pub struct UnfinishedRun<'a> {
    run: &'a ListedRun,
    /// None for an analysis, and before a job's first stored game.
    record: Option<&'a Record>,
    /// None if it was begun in a terminal.
    job: Option<&'a UnfinishedJob>,
    games: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Interruption {
    /// What it has kept, in a sentence.
    kept: String,
    /// Why it failed, unless it was just stopped.
    error: Option<String>,
    /// Why it cannot be resumed, if so.
    obstacle: Option<String>,
}

impl<'a> UnfinishedRun<'a> {
    pub fn find(
        bench: &Bench,
        journal: &'a JobJournal,
        (run, record): (&'a ListedRun, Option<&'a Record>),
        is_analysis: bool,
    ) -> Option<Self> {
        let (job, record) = (journal.find(run, is_analysis), record.filter(|_| !is_analysis));
        let scores = record.and_then(|record| bench.scores.get(run, record).ok());
        let games = scores.map_or(0, |scores| scores.games);
        let lacks_results =
            record.is_some_and(|Record { manifest, .. }| match manifest.contents() {
                // A sequential test ends before its planned games, and then writes its report.
                Contents::Games => {
                    games < manifest.planned_games()
                        && (!manifest.stops_early() || run.reported.is_none())
                }
                Contents::Measurements(measurements) => !measurements.is_finished(),
            });
        (job.is_some() || lacks_results).then_some(Self { run, record, job, games })
    }

    pub fn has_failed(&self) -> bool {
        self.job.is_some_and(|job| job.error.is_some())
    }

    pub fn describe(&self, workspace: &Workspace) -> Interruption {
        Interruption {
            kept: self.kept(workspace).unwrap_or_else(|| "It had finished no game.".into()),
            error: self.job.and_then(|job| job.error.clone()),
            obstacle: self.request(workspace).err().map(|why| format!("{why:#}")),
        }
    }

    /// None if it has kept nothing.
    fn kept(&self, workspace: &Workspace) -> Option<String> {
        let folder = workspace.root().join(&self.run.folder);
        let has_checkpoint = folder.join(TUNING_FOLDER).exists();
        Some(match self.record {
            _ if self.job.is_some_and(|job| job.run.is_analysis) => {
                Analysis::open(&folder).ok()?.filter(|analysis| !analysis.reviews.is_empty())?;
                "The games that it has judged are kept.".into()
            }
            Some(record) if matches!(record.manifest.contents(), Contents::Measurements(_)) => {
                "Any depths that it has finished are kept.".into()
            }
            Some(record) if self.games > 0 => {
                let planned = counted(record.manifest.planned_games(), "game");
                format!("It has kept {} of its {planned}.", grouped(self.games))
            }
            _ if has_checkpoint => "It has kept its working so far, but has no result yet.".into(),
            _ => return None,
        })
    }

    /// What to do about a file that is no longer as the job read it.
    fn refusal(&self, workspace: &Workspace, file: &Path) -> Error {
        let name = file.display();
        if self.kept(workspace).is_none() {
            return anyhow!("Since then {name} has changed, so start it afresh.");
        }
        if !workspace.root().join(file).exists() {
            return anyhow!(
                "It cannot be resumed, since there is no {name} now. Give it that name again, or \
                 recover it from Deleted."
            );
        }
        let has_history = matches!(Language::of(file), Some(Language::Rhai | Language::Java));
        let remedy =
            if has_history { " History brings back a script's earlier version." } else { "" };
        anyhow!("It cannot be resumed, since {name} has changed.{remedy}")
    }

    /// The request that goes on with it. With an edited file, that would begin another run.
    pub fn request(&self, workspace: &Workspace) -> Result<Map<String, Value>> {
        if let Some(job) = self.job {
            return match job.changed_input(workspace) {
                Some(file) => Err(self.refusal(workspace, file)),
                None if self.has_failed() && self.kept(workspace).is_none() => {
                    Err(anyhow!("Mend the fault, and start it afresh."))
                }
                None => Ok(job.request.clone()),
            };
        }
        let stored = self.record.filter(|record| record.manifest.job.is_none());
        let Some((record, mut request)) =
            stored.and_then(|it| Some((it, it.manifest.request.clone()?)))
        else {
            anyhow::bail!("It was begun in a terminal, and can be resumed only there.");
        };
        for (place, player) in record.manifest.variants[0].players.iter().enumerate() {
            let name = workspace.name_of(player.who.as_ref()).filter(|_| player.script.is_some());
            let Some(name) = name else { continue };
            let differences = StoredVersion::read(record, place, &name)?.differences(workspace)?;
            differences
                .first()
                .map_or(Ok(()), |file| Err(self.refusal(workspace, file.as_ref())))?;
        }
        request.insert("out".into(), self.run.folder.as_str().into());
        Request::from_json(&request).map(|_| request)
    }
}

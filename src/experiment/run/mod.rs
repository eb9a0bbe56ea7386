//! Plays a plan into a results folder, taking up from whatever is already there.

mod earlier;
mod games;

use std::path::Path;

use anyhow::{Context, Result};
use plylab_common::text::{counted, grouped};

use super::folder::{Folder, Journal};
use super::ledger::Ledger;
use super::record::{JobRecord, Manifest, Record};
use super::{Listener, Plan, Reuse, Runner, Stopped};
use crate::RunObserver;

const RESUMABLE: &str = "the run has stopped, and the same command resumes it";

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub runner: &'a Runner,
    pub listener: &'a dyn Listener,
    pub reuse: Reuse,
    /// Earlier results that need not be kept, if they are what the folder holds.
    pub disposable: Option<&'a Manifest>,
}

/// What a run finds in its folder.
enum FolderState {
    Empty,
    /// Results that must be moved aside before this run can begin.
    Other(Manifest),
    /// The same experiment, with games to play or to put in order.
    Unfinished(Record, Box<Ledger>),
    Finished(Manifest),
}

/// A finished record.
pub struct FinishedRun<'a> {
    /// Still locked, so that the derived files can be written undisturbed.
    pub folder: Folder<'a>,
    /// Whether this run began it, rather than finding it there.
    pub is_new: bool,
}

impl<'a> Run<'a> {
    /// With an observer, games are played one at a time.
    pub fn play(
        &self,
        out: &Path,
        mut observer: Option<&mut dyn RunObserver>,
    ) -> Result<FinishedRun<'a>> {
        let Plan { loader, inputs, .. } = self.plan;
        loader.traces.files().try_for_each(|trace| loader.writer(inputs).check(trace))?;
        let folder = Folder::claim(out, self.listener)?;
        loader.traces.files().try_for_each(|trace| folder.check_apart(trace))?;
        let reuse = self.reuse_when(observer.is_some());
        let found = self.inspect(&folder, reuse)?;
        let is_new = matches!(found, FolderState::Empty | FolderState::Other(_));
        let mut tell_observer =
            || observer.as_mut().map_or(Ok(()), |it| it.began(&Record::open(out)?));
        let (journal, ledger) = match found {
            FolderState::Empty => self.begin(&folder, None, reuse)?,
            FolderState::Other(stored) => self.begin(&folder, Some(&stored), reuse)?,
            FolderState::Unfinished(stored, ledger) => {
                self.resume(&folder, &stored, *ledger, reuse)?
            }
            FolderState::Finished(stored) => {
                self.keep(&folder, stored)?;
                tell_observer()?;
                return Ok(FinishedRun { folder, is_new });
            }
        };
        loader.begin_traces(|kept| self.listener.kept(Some(kept)))?;
        tell_observer()?;
        let ledger = self.play_the_rest(&journal, ledger, observer).context(RESUMABLE)?;
        journal.finish(&|game| ledger.counts(game)).context(RESUMABLE)?;
        if !ledger.is_finished() {
            let (games, out) = (self.games_so_far(&ledger), out.display());
            self.listener
                .note(&format!("Interrupted, with {games} in {out}. The same command resumes."));
            return Err(Stopped.into());
        }
        Ok(FinishedRun { folder, is_new })
    }

    fn begin<'f>(
        &'f self,
        folder: &'f Folder<'_>,
        other: Option<&Manifest>,
        reuse: Reuse,
    ) -> Result<(Journal<'f>, Ledger)> {
        let Plan { manifest, scripts, .. } = self.plan;
        let to_delete = other.map_or(Ok(None), |other| self.set_aside_earlier(folder, other))?;
        self.runner.install(|| folder.describe(manifest, scripts))?;
        let (journal, mut ledger) = (Journal::begin(folder, manifest, [])?, Ledger::new(manifest));
        let refusals = self
            .carry(folder, &journal, &mut ledger, reuse, to_delete.as_deref())
            .context(RESUMABLE)?;
        if other.is_some() {
            self.explain(refusals, &ledger, reuse);
        }
        to_delete.map_or(Ok(()), fs_err::remove_dir_all)?;
        Ok((journal, ledger))
    }

    fn resume<'f>(
        &'f self,
        folder: &'f Folder<'_>,
        stored: &Record,
        mut ledger: Ledger,
        reuse: Reuse,
    ) -> Result<(Journal<'f>, Ledger)> {
        let Plan { manifest, scripts, .. } = self.plan;
        self.listener.note(&format!("Resuming, with {} played.", self.games_so_far(&ledger)));
        self.runner.install(|| folder.describe(manifest, scripts))?;
        let journal = Journal::begin(folder, manifest, stored.games()?).context(RESUMABLE)?;
        self.carry(folder, &journal, &mut ledger, reuse, None).context(RESUMABLE)?;
        Ok((journal, ledger))
    }

    /// Keeps a finished run as it was played. Only the job, the warnings and the list of entries
    /// left out are brought up to date.
    fn keep(&self, folder: &Folder<'_>, stored: Manifest) -> Result<()> {
        let Plan { manifest, scripts, .. } = self.plan;
        let name = folder.path().display();
        let again = match manifest.job {
            None | Some(JobRecord::Ablate { .. } | JobRecord::Grade(_)) => {
                "--fresh plays them again"
            }
            // The commands that improve a script have no such flag.
            Some(_) => "another --seed gives other games",
        };
        self.listener.note(&format!("Every game is already played, in {name}; {again}."));
        let (left_out, job) = (manifest.left_out.clone(), manifest.job.clone());
        let warnings = manifest.warnings.clone();
        let manifest = Manifest { left_out, warnings, job, ..stored };
        self.runner.install(|| folder.describe(&manifest, scripts))
    }

    /// Such as "10 of 312 games". Under a rubric, it is not known how many there will be.
    fn games_so_far(&self, ledger: &Ledger) -> String {
        if self.plan.manifest.grading().is_some() {
            return counted(ledger.played(), "game");
        }
        let planned = counted(self.plan.manifest.planned_games(), "game");
        format!("{} of {planned}", grouped(ledger.played()))
    }
}

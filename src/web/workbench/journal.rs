//! The jobs that were begun and have not finished, stored so that they can be resumed another day.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::Digest;
use plylab_lab::jobs::{Access, JobRequest, Request};
use plylab_lab::{ListedRun, Workspace};
use plylab_script::companion_paths;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const JOURNAL_FILE: &str = "unfinished.json";

/// A row in the list of runs. An analysis shares its folder with the games that it judges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunId {
    pub folder: String,
    pub is_analysis: bool,
}

impl RunId {
    pub fn of(request: &Request, access: &Access) -> Self {
        let folder = access.results.to_string_lossy().replace('\\', "/");
        Self { folder, is_analysis: matches!(request.job, JobRequest::Analyse(_)) }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct UnfinishedJob {
    pub run: RunId,
    pub request: Map<String, Value>,
    /// In milliseconds since 1970.
    began: u64,
    /// The SHA-256 of each file that it read.
    inputs: BTreeMap<PathBuf, String>,
    /// Why it failed. Otherwise it was stopped, or is running.
    pub error: Option<String>,
}

impl UnfinishedJob {
    pub fn begin(request: &Request, access: &Access) -> Result<Self> {
        let scripts = access.players.iter().filter_map(|player| player.who.path());
        let files = scripts.flat_map(|path| companion_paths(path).into_iter().chain([path.into()]));
        let files = files.chain(access.reads.iter().cloned());
        Ok(Self {
            run: RunId::of(request, access),
            request: request.to_json()?,
            began: UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            inputs: files.map(|file| (file.clone(), digest_of(&file))).collect(),
            error: None,
        })
    }

    /// The same job, once it has been stopped or has failed.
    pub fn ended_by(self, error: Option<String>) -> Self {
        Self { error, ..self }
    }

    /// A file that is no longer as the job read it.
    pub fn changed_input(&self, workspace: &Workspace) -> Option<&Path> {
        let has_changed = |(file, digest): &(&PathBuf, &String)| {
            !workspace.confine(file).is_ok_and(|real| digest_of(&real) == **digest)
        };
        self.inputs.iter().find(has_changed).map(|(file, _)| file.as_path())
    }
}

/// Empty for a folder, or a file that is not there.
fn digest_of(file: &Path) -> String {
    let digest = file.is_file().then(|| Digest::of_file(file).ok());
    digest.flatten().map(Digest::hex).unwrap_or_default()
}

/// The oldest first.
#[derive(Default, Serialize, Deserialize)]
pub struct JobJournal(Vec<UnfinishedJob>);

impl JobJournal {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        workspace.read_notes(JOURNAL_FILE)
    }

    /// Stores a run's job, or with none says that it has finished.
    pub fn set(workspace: &Workspace, run: &RunId, job: Option<UnfinishedJob>) -> Result<()> {
        let Self(mut jobs) = Self::read(workspace)?;
        jobs.retain(|other| other.run != *run);
        jobs.extend(job);
        jobs.drain(..jobs.len().saturating_sub(limits::WORKBENCH_RUNS));
        workspace.write_notes(JOURNAL_FILE, &jobs)
    }

    /// A job that has a later report has been finished in a terminal.
    pub fn find(&self, run: &ListedRun, is_analysis: bool) -> Option<&UnfinishedJob> {
        self.0.iter().find(|job| {
            (&job.run.folder, job.run.is_analysis) == (&run.folder, is_analysis)
                && run.reported.is_none_or(|reported| reported <= job.began)
        })
    }
}

//! The one job that runs at a time, on a thread of its own, whatever becomes of the page.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow, ensure};
use plylab_common::limits;
use plylab_common::text;
use plylab_engine::search::Interrupt;
use plylab_experiment::locked;
use plylab_experiment::record::MANIFEST_FILE;
use plylab_lab::{Event, Lab, Listener, Stopped};
use plylab_play::Host;
use serde::Serialize;
use serde_json::{Value, json};

/// In a results folder: the commands that would have made it, one to a line.
const COMMANDS_FILE: &str = "commands.txt";
/// The notes and warnings that are kept of one job.
const MOST_NOTES: usize = 100;

pub type Work = Box<dyn FnOnce(&Lab<'_>) -> Result<()> + Send>;

pub struct Job {
    /// That of its command.
    pub name: &'static str,
    /// What would do the same in a terminal.
    pub command: String,
    /// The results folder.
    pub run: String,
    /// The programs that it starts and the addresses that it calls.
    pub outsiders: Vec<String>,
    pub work: Work,
}

#[derive(Default)]
pub struct Desk(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    latest: Option<Started>,
    /// The outsiders that the user has agreed to.
    allowed: BTreeSet<String>,
}

struct Started {
    progress: Arc<Progress>,
    interrupt: Interrupt,
    thread: JoinHandle<()>,
}

struct Progress(Mutex<Status>);

#[derive(Default, Serialize)]
struct Status {
    /// Counts the jobs, so that a page can tell a new one.
    id: u64,
    name: &'static str,
    command: String,
    run: String,
    state: State,
    /// The games of the present stage, and how many it has.
    played: u64,
    games: u64,
    /// The share that is built of the endgame tables that it waits for.
    tables: Option<f64>,
    notes: Vec<String>,
    error: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    #[default]
    Running,
    Done,
    Stopped,
    Failed,
}

impl Desk {
    /// Starts the job, unless it has outsiders that are not yet allowed, which are returned.
    pub fn start(
        &self,
        job: Job,
        allowed: Vec<String>,
        host: Host,
        threads: Option<u16>,
    ) -> Result<Vec<String>> {
        let (mut inner, Job { name, command, run, mut outsiders, work }) = (locked(&self.0), job);
        let latest = inner.latest.as_ref().map(|latest| locked(&latest.progress.0));
        let (id, state) = latest.map_or((1, State::Done), |status| (status.id + 1, status.state));
        ensure!(state != State::Running, "another job is running; wait for it, or stop it");
        inner.allowed.extend(allowed);
        outsiders.retain(|outsider| !inner.allowed.contains(outsider));
        if outsiders.is_empty() {
            let progress =
                Arc::new(Progress(Status { id, name, command, run, ..Status::default() }.into()));
            let interrupt = Interrupt::default();
            let own = (progress.clone(), interrupt.clone());
            let thread =
                thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(move || {
                    let lab = Lab { host: &host, threads, interrupt: own.1, listener: &*own.0 };
                    let done = catch_unwind(AssertUnwindSafe(|| work(&lab)));
                    own.0.finish(
                        done.unwrap_or_else(|_| Err(anyhow!("the job met a fault in plylab"))),
                    );
                })?;
            inner.latest = Some(Started { progress, interrupt, thread });
        }
        Ok(outsiders)
    }

    pub fn status(&self) -> Value {
        json!(locked(&self.0).latest.as_ref().map(|latest| &latest.progress.0))
    }

    /// Whether there was a job to stop.
    pub fn stop(&self) -> bool {
        locked(&self.0).latest.as_ref().map(|latest| latest.interrupt.raise()).is_some()
    }

    pub fn close(&self) {
        self.stop();
        let latest = locked(&self.0).latest.take();
        let _ = latest.map(|latest| latest.thread.join());
    }
}

impl Progress {
    fn finish(&self, done: Result<()>) {
        let mut status = locked(&self.0);
        status.keep_command();
        (status.state, status.error) = match done {
            Ok(()) => (State::Done, None),
            Err(error) if error.is::<Stopped>() => (State::Stopped, None),
            Err(error) => (State::Failed, Some(format!("{error:#}"))),
        };
    }
}

impl Status {
    fn note(&mut self, text: String) {
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }

    /// A folder that has no record yet is left alone, since it must be empty to be claimed.
    fn keep_command(&mut self) {
        let folder = PathBuf::from(&self.run);
        let known = commands(&folder);
        if folder.join(MANIFEST_FILE).exists() && !known.lines().any(|line| line == self.command) {
            let all = format!("{known}{}\n", self.command);
            if let Err(error) = text::save(&folder.join(COMMANDS_FILE), all.as_bytes()) {
                self.note(format!("Warning: {error:#}"));
            }
        }
    }
}

/// Empty for a folder that the workbench did not make.
pub fn commands(folder: &Path) -> String {
    let file = Some(folder.join(COMMANDS_FILE)).filter(|file| file.is_file());
    file.and_then(|file| text::read(&file, limits::EXPERIMENT_BYTES).ok()).unwrap_or_default()
}

impl Listener for Progress {
    fn hear(&self, event: Event<'_>) {
        let mut status = locked(&self.0);
        match event {
            Event::Note(text) => status.note(text.into()),
            Event::Warning(text) => status.note(format!("Warning: {text}")),
            Event::Began { games, .. } => {
                (status.played, status.games) = (0, games);
                status.keep_command();
            }
            Event::Building { done, bytes } => {
                status.tables = (done < bytes).then(|| done as f64 / bytes as f64);
            }
            Event::Played { .. } | Event::Analysed => status.played += 1,
            Event::Ended => status.games = 0,
        }
    }
}

//! Runs one job at a time, on a thread of its own, so that it goes on if the page is closed.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow, ensure};
use plylab_common::text::Writer;
use plylab_common::threads;
use plylab_engine::search::Interrupt;
use plylab_experiment::locked;
use plylab_experiment::record::Record;
use plylab_lab::jobs::{Access, FrontEnd, JobRequest, Request, repeat_command};
use plylab_lab::{Event, Lab, Listener, Stopped, Workspace};
use plylab_play::{Host, Who};
use serde::Serialize;

use super::journal::{JobJournal, RunId, UnfinishedJob};
use crate::web::news::News;
use crate::web::wording::{in_experiment_terms, in_page_terms};

/// In a results folder: the command that repeats it.
const COMMANDS_FILE: &str = "commands.txt";
/// The notes and warnings that are kept of one job.
const MOST_NOTES: usize = 100;

/// A request that keeps to the workbench's folder.
pub struct ConfinedJob {
    pub request: Request,
    pub access: Access,
}

pub struct JobRunner {
    state: Mutex<RunnerState>,
    host: Host,
    threads: Option<u16>,
    workspace: Arc<Workspace>,
    news: News,
}

#[derive(Default)]
struct RunnerState {
    latest: Option<StartedJob>,
    /// The programs and addresses that the user has agreed to.
    allowed_bots: BTreeSet<String>,
}

struct StartedJob {
    status: Arc<SharedStatus>,
    interrupt: Interrupt,
    thread: JoinHandle<()>,
}

/// The job's thread writes it, and the pages' streams read it.
struct SharedStatus {
    status: Mutex<JobStatus>,
    news: News,
}

#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct JobStatus {
    /// Counts the jobs, so that a page can tell a new one.
    id: u64,
    name: &'static str,
    /// What would do the same in a terminal.
    command: String,
    run: RunId,
    state: JobState,
    /// The games that the present stage has played, and how many it has in all.
    played: u64,
    games: u64,
    /// While it waits for endgame tables, the share of them that is built.
    tables: Option<f64>,
    notes: Vec<String>,
    warnings: Vec<String>,
    error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum JobState {
    Running,
    Stopping,
    Done,
    Stopped,
    Failed,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Launch {
    Started {
        job: Box<JobStatus>,
    },
    /// Nothing has started, since the user has yet to allow these programs and addresses.
    Confirm {
        bots: Vec<String>,
    },
}

impl JobRunner {
    pub fn new(host: Host, threads: Option<u16>, workspace: Arc<Workspace>, news: News) -> Self {
        Self { state: Mutex::default(), host, threads, workspace, news }
    }

    pub fn start(&self, job: ConfinedJob, allowed_bots: Vec<String>) -> Result<Launch> {
        let mut runner = locked(&self.state);
        let latest = runner.latest.as_ref().map(|latest| latest.status.get());
        let is_busy = latest
            .as_ref()
            .is_some_and(|latest| matches!(latest.state, JobState::Running | JobState::Stopping));
        ensure!(!is_busy, "another job is running; wait for it, or stop it");
        runner.allowed_bots.extend(allowed_bots);
        let bots = job.access.external_bots().map(describe_bot);
        let bots: Vec<_> = bots.filter(|bot| !runner.allowed_bots.contains(bot)).collect();
        if !bots.is_empty() {
            return Ok(Launch::Confirm { bots });
        }
        let started = runner.latest.insert(self.spawn(latest.map_or(1, |it| it.id + 1), job)?);
        self.news.announce();
        Ok(Launch::Started { job: Box::new(started.status.get()) })
    }

    /// Lets a program run from now on, in a job or beside the code.
    pub fn allow(&self, bot: &Who) {
        locked(&self.state).allowed_bots.extend([describe_bot(bot)]);
    }

    pub fn is_allowed(&self, bot: &Who) -> bool {
        locked(&self.state).allowed_bots.contains(&describe_bot(bot))
    }

    /// That of the latest job, if there has been one.
    pub fn status(&self) -> Option<JobStatus> {
        locked(&self.state).latest.as_ref().map(|latest| latest.status.get())
    }

    /// Stops the job of this id, and so never a later one that another page has begun.
    pub fn stop(&self, id: u64) {
        let Some(latest) = &locked(&self.state).latest else { return };
        latest.status.change(|status| {
            if status.id == id && status.state == JobState::Running {
                status.state = JobState::Stopping;
                latest.interrupt.raise();
            }
        });
    }

    /// Stops any job, and waits for it.
    pub fn close(&self) {
        let latest = locked(&self.state).latest.take();
        if let Some(StartedJob { interrupt, thread, .. }) = latest {
            interrupt.raise();
            let _ = thread.join();
        }
    }

    fn spawn(&self, id: u64, ConfinedJob { request, access }: ConfinedJob) -> Result<StartedJob> {
        let (entry, run) = (UnfinishedJob::begin(&request, &access)?, RunId::of(&request, &access));
        JobJournal::set(&self.workspace, &run, Some(entry.clone()))?;
        let status = JobStatus::new(id, &request, run.clone())?;
        let status = Arc::new(SharedStatus { status: Mutex::new(status), news: self.news.clone() });
        let interrupt = Interrupt::default();
        let work = {
            let (status, interrupt) = (status.clone(), interrupt.clone());
            let (host, threads, workspace) =
                (self.host.clone(), self.threads, self.workspace.clone());
            move || {
                let lab = Lab { host: &host, threads, interrupt, listener: &*status };
                let (state, error) = run_to_end(&lab, &request, access);
                let entry = (state != JobState::Done).then(|| entry.ended_by(error.clone()));
                if let Err(error) = JobJournal::set(&workspace, &run, entry) {
                    status.warn(&format!("{error:#}"));
                }
                status.keep_command();
                status.change(|status| (status.state, status.error) = (state, error));
            }
        };
        let thread = threads::with_deep_stack().spawn(work)?;
        Ok(StartedJob { status, interrupt, thread })
    }
}

/// How the job ended, and why if it failed.
fn run_to_end(lab: &Lab<'_>, request: &Request, access: Access) -> (JobState, Option<String>) {
    let mut front_end = FrontEnd::default();
    front_end.approved = Some(access);
    let run = AssertUnwindSafe(|| lab.run_in(&mut front_end, request, None).map(drop));
    let reworded = match request.job {
        JobRequest::Run(_) | JobRequest::Grade(_) => in_experiment_terms,
        _ => in_page_terms,
    };
    match catch_unwind(run).unwrap_or_else(|_| Err(anyhow!("the job met a fault in plylab"))) {
        Ok(()) => (JobState::Done, None),
        Err(error) if error.is::<Stopped>() => (JobState::Stopped, None),
        Err(error) => (JobState::Failed, Some(reworded(&format!("{error:#}")))),
    }
}

/// The same command may be another program in another folder, so the folder is named too.
fn describe_bot(who: &Who) -> String {
    match who {
        Who::Exec { folder, .. } => {
            format!("{who}   (in {})", Path::new(".").join(folder).display())
        }
        _ => who.to_string(),
    }
}

impl JobStatus {
    fn new(id: u64, request: &Request, run: RunId) -> Result<Self> {
        Ok(Self {
            id,
            name: request.job.name(),
            command: request.command_line()?,
            run,
            state: JobState::Running,
            played: 0,
            games: 0,
            tables: None,
            notes: Vec::new(),
            warnings: Vec::new(),
            error: None,
        })
    }
}

impl SharedStatus {
    fn get(&self) -> JobStatus {
        locked(&self.status).clone()
    }

    fn change(&self, change: impl FnOnce(&mut JobStatus)) {
        change(&mut locked(&self.status));
        self.news.announce();
    }

    fn keep_command(&self) {
        if let Err(error) = write_command(self.get().run.folder.as_ref()) {
            self.warn(&format!("{error:#}"));
        }
    }
}

impl Listener for SharedStatus {
    fn hear(&self, event: Event<'_>) {
        if matches!(event, Event::Began { .. }) {
            self.keep_command();
        }
        self.change(|status| match event {
            Event::Note(text) => add_note(&mut status.notes, text),
            Event::Warning(text) => add_note(&mut status.warnings, text),
            Event::Began { games, .. } => (status.played, status.games) = (0, games),
            Event::Building { done, bytes } => {
                status.tables = (done < bytes).then(|| done as f64 / bytes as f64);
            }
            Event::Played { .. } | Event::Analysed | Event::Searched => status.played += 1,
            Event::Ended => status.games = 0,
        });
    }
}

fn add_note(notes: &mut Vec<String>, text: &str) {
    let text = in_page_terms(text);
    if notes.len() < MOST_NOTES && !notes.contains(&text) {
        notes.push(text);
    }
}

fn write_command(folder: &Path) -> Result<()> {
    let file = folder.join(COMMANDS_FILE);
    // A folder that has no record yet is left alone, since a job can claim only an empty one.
    if !file.exists()
        && let Ok(record) = Record::open(folder)
        && let Some(command) = repeat_command(&record)?
    {
        Writer::create(&file, format!("{command}\n").as_bytes())?;
    }
    Ok(())
}

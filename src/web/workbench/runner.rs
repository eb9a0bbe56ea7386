//! Runs one job at a time, on a thread of its own, so that it goes on if the page is closed.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow, ensure};
use plylab_common::limits;
use plylab_common::text::Writer;
use plylab_engine::search::Interrupt;
use plylab_experiment::locked;
use plylab_experiment::record::Record;
use plylab_lab::jobs::{Access, Request, Session, repeat_command};
use plylab_lab::{Event, Lab, Listener, Stopped};
use plylab_play::{Host, Who};
use serde::Serialize;

/// In a results folder: the command that repeats it.
const COMMANDS_FILE: &str = "commands.txt";
/// The notes and warnings that are kept of one job.
const MOST_NOTES: usize = 100;

/// A request that keeps to the workbench's folder.
pub struct ConfinedJob {
    pub request: Request,
    pub access: Access,
}

#[derive(Default)]
pub struct JobRunner(Mutex<RunnerState>);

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

/// The job's thread writes it, and the page's calls read it.
struct SharedStatus(Mutex<JobStatus>);

#[derive(Clone, Default, Serialize)]
pub struct JobStatus {
    /// Counts the jobs, so that a page can tell a new one.
    id: u64,
    name: &'static str,
    /// What would do the same in a terminal.
    command: String,
    /// The results folder.
    run: String,
    state: JobState,
    /// The games that the present stage has played, and how many it has in all.
    played: u64,
    games: u64,
    /// While it waits for endgame tables, the share of them that is built.
    tables: Option<f64>,
    notes: Vec<String>,
    error: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum JobState {
    #[default]
    Running,
    Done,
    Stopped,
    Failed,
}

impl JobRunner {
    /// Starts the job, unless it has external bots that are not allowed yet. Those are returned.
    pub fn start(
        &self,
        job: ConfinedJob,
        allowed_bots: Vec<String>,
        host: Host,
        threads: Option<u16>,
    ) -> Result<Vec<String>> {
        let mut runner = locked(&self.0);
        let latest = runner.latest.as_ref().map(|latest| locked(&latest.status.0));
        let (id, state) =
            latest.map_or((1, JobState::Done), |status| (status.id + 1, status.state));
        ensure!(state != JobState::Running, "another job is running; wait for it, or stop it");
        runner.allowed_bots.extend(allowed_bots);
        let bots = job.access.external_bots().map(describe_bot);
        let to_confirm: Vec<_> = bots.filter(|bot| !runner.allowed_bots.contains(bot)).collect();
        if to_confirm.is_empty() {
            runner.latest = Some(StartedJob::spawn(id, job, host, threads)?);
        }
        Ok(to_confirm)
    }

    /// That of the latest job, if there has been one.
    pub fn status(&self) -> Option<JobStatus> {
        locked(&self.0).latest.as_ref().map(|latest| locked(&latest.status.0).clone())
    }

    /// Whether there was a job to stop.
    pub fn stop(&self) -> bool {
        locked(&self.0).latest.as_ref().map(|latest| latest.interrupt.raise()).is_some()
    }

    /// Stops any job, and waits for it.
    pub fn close(&self) {
        self.stop();
        let latest = locked(&self.0).latest.take();
        let _ = latest.map(|latest| latest.thread.join());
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

impl StartedJob {
    fn spawn(id: u64, job: ConfinedJob, host: Host, threads: Option<u16>) -> Result<Self> {
        let ConfinedJob { request, access } = job;
        let status = Arc::new(SharedStatus(Mutex::new(JobStatus {
            id,
            name: request.job.name(),
            command: request.command_line()?,
            run: access.results.to_string_lossy().into(),
            ..JobStatus::default()
        })));
        let interrupt = Interrupt::default();
        let work = {
            let (status, interrupt) = (status.clone(), interrupt.clone());
            move || {
                let lab = Lab { host: &host, threads, interrupt, listener: &*status };
                let mut session = Session::default();
                session.approved = Some(access);
                let run = AssertUnwindSafe(|| lab.run_in(&mut session, &request, None).map(drop));
                let bug = |_| Err(anyhow!("the job met a fault in plylab"));
                status.finish(catch_unwind(run).unwrap_or_else(bug));
            }
        };
        let thread = thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(work)?;
        Ok(Self { status, interrupt, thread })
    }
}

impl SharedStatus {
    fn finish(&self, done: Result<()>) {
        let mut status = locked(&self.0);
        status.keep_command();
        (status.state, status.error) = match done {
            Ok(()) => (JobState::Done, None),
            Err(error) if error.is::<Stopped>() => (JobState::Stopped, None),
            Err(error) => (JobState::Failed, Some(format!("{error:#}"))),
        };
    }
}

impl Listener for SharedStatus {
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

impl JobStatus {
    fn note(&mut self, text: String) {
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }

    fn keep_command(&mut self) {
        if let Err(error) = write_command(self.run.as_ref()) {
            self.note(format!("Warning: {error:#}"));
        }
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

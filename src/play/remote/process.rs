//! A child process that ends, with all that it started, when it is dropped.

use std::io::{self, PipeReader, PipeWriter};
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use plylab_common::clock::Moment;
use plylab_common::limits;

use super::launch::Launch;
use super::log::LogExcerpt;
use super::platform::{self, ProcessTree};
use super::protocol::{EXPLAINED_FAILURE, shortened};
use super::scratch::ScratchFolder;
use super::trouble::HelperFailed;
use crate::confine::system::Turns;
use crate::lines::split;

/// How long a process that is ending is waited for.
pub const GRACE_PERIOD: Duration = Duration::from_millis(500);
/// How often a process is asked to end, with a [`GRACE_PERIOD`] each time, before it is killed.
const REQUESTS_TO_END: usize = 10;

pub struct Process {
    tree: ProcessTree,
    stderr: Arc<Mutex<LogExcerpt>>,
    reader: JoinHandle<()>,
    /// Only a confined program has these.
    turns: Option<Turns>,
    _scratch: Option<ScratchFolder>,
}

impl Process {
    /// Returns the process, its standard input and its standard output.
    pub fn start(launch: &Launch) -> Result<(Self, PipeWriter, PipeReader)> {
        let (mut command, scratch) = launch.prepare()?;
        let (input, mut output, errors) = (io::pipe()?, io::pipe()?, io::pipe()?);
        command.stdin(input.0).stdout(output.1).stderr(errors.1);
        let stderr = Arc::new(Mutex::new(LogExcerpt::new(limits::BOT_ERROR_LINES)));
        let log = stderr.clone();
        let read =
            move || split(errors.0).flatten().for_each(|line| locked(&log).push(shortened(&line)));
        let reader = thread::Builder::new().spawn(read)?;
        let tree = ProcessTree::spawn(command, &launch.rights).context("cannot start it")?;
        let mut process = Self { tree, stderr, reader, turns: None, _scratch: scratch };
        if launch.rights.is_confined() {
            let turns = Turns::attach(&mut output.0).map_err(|_| {
                let end = process.describe_end();
                HelperFailed(format!("cannot confine it: {}", process.last_error().unwrap_or(end)))
            })?;
            process.turns = Some(turns);
        }
        Ok((process, input.1, output.0))
    }

    /// Stops a confined program, until [`Self::resume`].
    pub fn pause(&mut self) {
        self.live_turns().into_iter().for_each(Turns::end);
    }

    pub fn resume(&mut self) {
        self.live_turns().into_iter().for_each(Turns::begin);
    }

    /// Once the program has ended, its id may come to be another process's.
    fn live_turns(&mut self) -> Option<&mut Turns> {
        self.turns.as_mut().filter(|_| matches!(self.tree.root.try_wait(), Ok(None)))
    }

    /// What it has written to standard error since this was last called.
    pub fn take_stderr(&self) -> Vec<String> {
        locked(&self.stderr).take()
    }

    /// Its status, if it ends within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Option<ExitStatus> {
        wait_until(timeout, || self.status().is_some());
        self.status()
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.tree.root.try_wait().ok()?
    }

    /// Why its output has ended.
    pub fn describe_end(&mut self) -> String {
        let Some(status) = self.wait(GRACE_PERIOD) else { return "it closed its output".into() };
        wait_until(GRACE_PERIOD, || self.reader.is_finished());
        status
            .code()
            .map_or_else(|| "it was killed".into(), |code| format!("it exited with status {code}"))
    }

    /// Fails if it ended through plylab's own trouble.
    pub fn check_own_trouble(&mut self) -> Result<(), HelperFailed> {
        match self.status() {
            Some(status) if platform::shows_own_trouble(status) => {
                Err(HelperFailed(self.last_error().unwrap_or_default()))
            }
            _ => Ok(()),
        }
    }

    /// Its last error line, if it exited with the status [`EXPLAINED_FAILURE`].
    pub fn explanation(&mut self) -> Option<String> {
        let status = self.status()?.code()?;
        self.last_error().filter(|_| status == i32::from(EXPLAINED_FAILURE))
    }

    /// The last line of standard error that is not indented, as the body of a stack trace is.
    pub fn last_error(&self) -> Option<String> {
        let is_headline = |line: &&String| line.starts_with(|c: char| !c.is_whitespace());
        locked(&self.stderr).lines().rfind(is_headline).cloned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        for _ in 0..REQUESTS_TO_END {
            if self.status().is_some() {
                return;
            }
            self.tree.terminate();
            self.wait(GRACE_PERIOD);
        }
        let _ = self.tree.root.kill().and_then(|()| self.tree.root.wait());
    }
}

fn locked(log: &Mutex<LogExcerpt>) -> MutexGuard<'_, LogExcerpt> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_until(timeout: Duration, mut is_done: impl FnMut() -> bool) {
    let started = Moment::now();
    while !is_done() && started.elapsed() < timeout {
        thread::sleep(Duration::from_millis(1));
    }
}

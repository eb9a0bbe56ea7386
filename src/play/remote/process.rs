//! A child process that ends, with all that it started, when it is dropped.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

#[cfg(unix)]
use super::keeper as platform;
use super::protocol::shortened;
use crate::limits;
use crate::play::lines::split;

/// How long a process that is ending is waited for.
pub const GRACE: Duration = Duration::from_millis(500);
/// Each is followed by a [`GRACE`], after which the process is killed outright.
const DISMISSALS: usize = 10;

/// The status with which a keeper, the Java bridge or a shell that cannot run a command ends, once
/// it has written the whole cause to standard error.
pub const EXPLAINED: u8 = 127;

type Tail = Mutex<VecDeque<String>>;

pub struct Process {
    child: Child,
    /// The last lines of its standard error.
    remarks: Arc<Tail>,
    reader: Option<JoinHandle<()>>,
}

impl Process {
    /// The command to give to [`Self::start`], once it has its arguments.
    pub fn command(program: impl AsRef<OsStr>) -> io::Result<Command> {
        platform::command(program.as_ref())
    }

    pub fn start(command: &mut Command) -> Result<(Self, ChildStdin, ChildStdout)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start it")?;
        let streams = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) = streams.expect("all three are piped");
        let mut process = Self { child, remarks: Arc::default(), reader: None };
        let remarks = process.remarks.clone();
        let read = move || split(errors).flatten().for_each(|line| remember(&remarks, &line));
        process.reader = Some(thread::Builder::new().spawn(read)?);
        Ok((process, input, output))
    }

    /// What it has written to standard error since this was last called.
    pub fn take_remarks(&self) -> Vec<String> {
        locked(&self.remarks).drain(..).collect()
    }

    /// Its status, if it ends within `patience`.
    pub fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + patience;
        let has_ended = || matches!(self.child.try_wait(), Ok(Some(_)));
        wait_until(deadline, has_ended);
        self.child.try_wait().ok()?
    }

    /// How it came to close its output.
    pub fn obituary(&mut self) -> String {
        let Some(status) = self.wait(GRACE) else { return "it closed its output".into() };
        wait_until(Instant::now() + GRACE, || self.reader.iter().all(JoinHandle::is_finished));
        status
            .code()
            .map_or_else(|| "it was killed".into(), |code| format!("it exited with status {code}"))
    }

    /// The cause that it gave, if it has ended as [`EXPLAINED`].
    pub fn explanation(&mut self) -> Option<String> {
        let status = self.wait(Duration::ZERO)?.code()?;
        self.last_complaint().filter(|_| status == i32::from(EXPLAINED))
    }

    /// Python ends a traceback with the error and Java begins with it. Both indent the rest.
    pub fn last_complaint(&self) -> Option<String> {
        let is_headline = |line: &&String| line.starts_with(|c: char| !c.is_whitespace());
        locked(&self.remarks).iter().rfind(is_headline).cloned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        for _ in 0..DISMISSALS {
            if self.wait(Duration::ZERO).is_some() {
                return;
            }
            platform::dismiss(&mut self.child);
            self.wait(GRACE);
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn remember(remarks: &Tail, line: &str) {
    let mut remarks = locked(remarks);
    if remarks.len() == limits::BOT_LOG_LINES {
        remarks.pop_front();
    }
    remarks.push_back(shortened(line));
}

fn locked(remarks: &Tail) -> MutexGuard<'_, VecDeque<String>> {
    remarks.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_until(deadline: Instant, mut is_done: impl FnMut() -> bool) {
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Windows has no process groups to kill, but it can end a tree of processes.
#[cfg(not(unix))]
mod platform {
    use std::ffi::OsStr;
    use std::io;
    use std::process::{Child, Command};

    pub fn command(program: &OsStr) -> io::Result<Command> {
        Ok(Command::new(program))
    }

    pub fn dismiss(child: &mut Child) {
        let _ =
            Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
        let _ = child.kill();
    }
}

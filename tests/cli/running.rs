//! A process that a test talks to, and that ends with the test.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

pub struct Running {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Empty once the output has ended.
    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line.trim_end().into()
    }

    /// Where a `plylab bot --json` says that it waits.
    pub fn address(&mut self) -> String {
        let announced: serde_json::Value = serde_json::from_str(&self.line()).unwrap();
        announced["address"].as_str().unwrap().into()
    }

    #[cfg(unix)]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        let process = nix::unistd::Pid::from_raw(self.id().cast_signed());
        nix::sys::signal::kill(process, signal).unwrap();
    }

    pub fn status(&mut self) -> Option<i32> {
        wait_until("the process ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Whether `probe` succeeds. If not, says that `what` is skipped, where the test runner cannot hide it.
pub fn is_available(probe: &[&str], what: &str) -> bool {
    let ran = Command::new(probe[0]).args(&probe[1..]).output();
    let works = ran.is_ok_and(|ran| ran.status.success());
    if !works {
        let notice = format!("skipped {what}: no usable `{}` is installed\n", probe[0]);
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    works
}

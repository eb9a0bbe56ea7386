//! A temporary folder that goes when this process does, even by `kill -9`.
//!
//! A copy of `plylab` makes the folder, and removes it once its standard input ends.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
#[cfg(target_os = "linux")]
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tempfile::TempDir;

use super::platform::detached_command;
use crate::Supervisor;

/// The only argument of that copy.
const FLAG: &str = "--hold-scratch-folder";
const PREFIX: &str = "plylab-scratch-";
/// A process that is being killed may still write in the folder, or on Windows hold it open.
const REMOVAL_TRIES: usize = 100;
const REMOVAL_PAUSE: Duration = Duration::from_millis(20);

pub struct ScratchFolder {
    path: PathBuf,
    holder: Child,
}

impl ScratchFolder {
    pub fn new(supervisor: &Supervisor) -> Result<Self> {
        let mut command = detached_command(supervisor);
        command.arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut folder =
            Self { path: std::path::absolute(env::temp_dir())?, holder: command.spawn()? };
        let mut answer = String::new();
        BufReader::new(folder.holder.stdout.take().context("it has no output")?)
            .read_line(&mut answer)?;
        ensure!(answer.starts_with(PREFIX), "{}", answer.trim_end());
        folder.path.push(answer.trim_end());
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.holder.wait();
    }
}

/// Holds a folder, if this process was started to.
pub fn hold_if_asked(arguments: &[OsString]) -> Option<u8> {
    (arguments == [FLAG]).then(|| match hold() {
        Ok(()) => 0,
        Err(error) => {
            let _ = writeln!(io::stdout(), "{error}");
            1
        }
    })
}

fn hold() -> io::Result<()> {
    // A job scheduler signals every process of a job, and this one must be the last to go.
    #[cfg(unix)]
    nix::sys::signal::SigSet::all().thread_block()?;
    let folder = TempDir::with_prefix(PREFIX)?;
    writeln!(io::stdout(), "{}", folder.path().file_name().unwrap_or_default().display())?;
    io::copy(&mut io::stdin(), &mut io::sink())?;
    // Removal holds a file open for each level of folders, and a bot may have made thousands.
    #[cfg(target_os = "linux")]
    if let Ok((_, most)) = getrlimit(Resource::RLIMIT_NOFILE) {
        let _ = setrlimit(Resource::RLIMIT_NOFILE, most, most);
    }
    for _ in 0..REMOVAL_TRIES {
        if fs::remove_dir_all(folder.path()).is_ok() || !folder.path().exists() {
            break;
        }
        thread::sleep(REMOVAL_PAUSE);
    }
    Ok(())
}

//! `--watch`: runs a command again whenever one of its files is saved.
//!
//! The files are polled by name. The system's notifications follow a folder and not its name, so
//! they stop when it is replaced, and many shared drives send none.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, thread};

use anyhow::{Context as _, Result, ensure};
use plylab_common::text::is_unpacked;
use plylab_play::bots::{java_files, python_files};
use plylab_play::{PlayerSpec, Who};
use plylab_script as script;

use super::Status;
use super::output::{note, print_error};

/// Editors save in several steps, so a file is read once two polls agree.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct WatchFlag {
    /// Run again whenever a script is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

impl WatchFlag {
    pub fn is_on(&self) -> bool {
        self.watch
    }

    /// Runs `command` once, or under `--watch` after each save of a player's script, of a file
    /// that it imports, or of one of `others`.
    pub fn run<'a>(
        &self,
        players: impl IntoIterator<Item = &'a PlayerSpec>,
        others: impl IntoIterator<Item = &'a Path>,
        mut command: impl FnMut() -> Result<Status>,
    ) -> Result<Status> {
        if !self.watch {
            return command();
        }
        let players = players.into_iter().filter_map(|it| Some((&it.who, it.who.path()?)));
        // What was unpacked never changes, but its archive may.
        let players: Vec<_> = players.filter(|(_, file)| !is_unpacked(file)).collect();
        let here = env::current_dir().context("cannot find the current folder")?;
        let mut files = Vec::new();
        for file in players.iter().map(|&(_, file)| file).chain(others) {
            file.metadata().with_context(|| format!("cannot watch {}", file.display()))?;
            files.push(here.join(file));
        }
        ensure!(
            !files.is_empty(),
            "--watch needs a script file or a bot's files; shipped heuristics never change"
        );
        loop {
            let imports = players.iter().zip(&files).flat_map(|((who, _), file)| match who {
                Who::Python { .. } => python_files(file),
                Who::Java(_) => java_files(file),
                _ => script::companion_paths(file),
            });
            let files: Vec<_> = files.iter().cloned().chain(imports).collect();
            let read = stamps(&files);
            match command() {
                Ok(Status::Interrupted) => return Ok(Status::Interrupted),
                Ok(_) => {}
                Err(error) => print_error(&error),
            }
            note("\nWatching for changes; Ctrl-C stops.");
            wait_for_change(&files, &read);
            // The current folder may have been replaced too. If it is gone, the command says so.
            #[expect(clippy::disallowed_methods, reason = "the command owns its process")]
            let _ = env::set_current_dir(&here);
        }
    }
}

/// When a file was written, and its length; `None` while it is missing.
type FileStamp = Option<(SystemTime, u64)>;

fn stamps(files: &[PathBuf]) -> Vec<FileStamp> {
    let stamp = |file: &PathBuf| {
        let metadata = file.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    };
    files.iter().map(stamp).collect()
}

fn wait_for_change(files: &[PathBuf], read: &[FileStamp]) {
    let mut last = read.to_vec();
    loop {
        thread::sleep(POLL_INTERVAL);
        let now = stamps(files);
        if now == last && now != read {
            return;
        }
        last = now;
    }
}

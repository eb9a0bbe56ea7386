//! `--watch`: runs a command again whenever one of its files is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, absolute};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use notify::event::{EventKind, ModifyKind};
use notify::{Event, RecursiveMode, Watcher, recommended_watcher};

use super::Status;
use super::output::{complain, note};
use crate::play::{PlayerSpec, Who};

/// Editors save in several steps; a file is read once it has been left alone for this long.
const SETTLING: Duration = Duration::from_millis(120);

#[derive(clap::Args)]
pub struct WatchFlag {
    /// Run again whenever a script is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

impl WatchFlag {
    /// Runs `command` once, or under `--watch` after each save of a player's script or of `other`.
    pub fn run<'a>(
        &self,
        players: impl IntoIterator<Item = &'a PlayerSpec>,
        other: Option<&'a Path>,
        mut command: impl FnMut() -> Result<Status>,
    ) -> Result<Status> {
        if !self.watch {
            return command();
        }
        let scripts = players.into_iter().filter_map(|player| match &player.who {
            Who::File(path) => Some(path.as_path()),
            _ => None,
        });
        let files = real_paths(scripts.chain(other))?;
        ensure!(!files.is_empty(), "--watch needs a script file; shipped heuristics never change");
        // Many editors replace a file rather than write to it, so its folder is what is watched.
        let (sender, saves) = channel();
        let folders: BTreeSet<PathBuf> =
            files.iter().filter_map(|f| f.parent().map(Into::into)).collect();
        let mut watcher = recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| is_save(&event, &files)) {
                // The receiver is gone only once the watch is over.
                let _ = sender.send(());
            }
        })
        .context("cannot watch files")?;
        for folder in &folders {
            let watched = watcher.watch(folder, RecursiveMode::NonRecursive);
            watched.with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        loop {
            match command() {
                Ok(Status::Interrupted) => return Ok(Status::Interrupted),
                Ok(_) => {}
                Err(error) => complain(&error),
            }
            note("\nWatching for changes; Ctrl-C stops.");
            wait(&saves)?;
        }
    }
}

/// Where each file is named, and where a link of that name leads.
fn real_paths<'a>(files: impl Iterator<Item = &'a Path>) -> Result<BTreeSet<PathBuf>> {
    let mut paths = BTreeSet::new();
    for file in files {
        let failed = || format!("cannot watch {}", file.display());
        let target = file.canonicalize().with_context(failed)?;
        let named = absolute(file).with_context(failed)?;
        let folder = named.parent().and_then(|folder| folder.canonicalize().ok());
        paths.extend(folder.zip(named.file_name()).map(|(folder, name)| folder.join(name)));
        paths.insert(target);
    }
    Ok(paths)
}

fn is_save(event: &Event, files: &BTreeSet<PathBuf>) -> bool {
    let only_looks =
        matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)));
    !only_looks && event.paths.iter().any(|path| files.contains(path))
}

fn wait(saves: &Receiver<()>) -> Result<()> {
    saves.recv().context("the files can no longer be watched")?;
    while saves.recv_timeout(SETTLING).is_ok() {}
    Ok(())
}

//! Writes a results folder's files, and remembers their digests to tell later if one was edited.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plylab_common::text::{Digest, Draft, cannot_write};

use crate::Listener;

/// A SHA-256 a line. It also marks a folder as ours before there is a record in it.
pub const DIGESTS_FILE: &str = ".plylab-digests";

#[derive(Clone, Copy)]
pub struct Outputs<'a> {
    pub folder: &'a Path,
    pub listener: &'a dyn Listener,
}

impl Outputs<'_> {
    pub fn draft(&self, name: impl AsRef<Path>) -> Result<Draft> {
        Draft::create(&self.folder.join(name))
    }

    pub fn save(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        self.publish(Draft::of(&self.folder.join(name), bytes)?)
    }

    /// Replaces what we wrote ourselves, and keeps anything else.
    pub fn publish(&self, draft: Draft) -> Result<()> {
        self.publish_over(draft, |old| self.digests().contains(old))
    }

    pub(super) fn publish_over(
        &self,
        draft: Draft,
        may_go: impl FnOnce(&str) -> bool,
    ) -> Result<()> {
        // Remembered first, so that after a crash our own file never passes for an edited one.
        self.remember(Some(draft.digest()?))?;
        self.listener.kept(draft.publish_beside(may_go)?);
        Ok(())
    }

    /// With no digest, this only marks the folder.
    pub(super) fn remember(&self, digest: Option<Digest>) -> Result<()> {
        let new = digest.map(Digest::hex).filter(|digest| !self.digests().contains(digest));
        let (path, line) = (self.folder.join(DIGESTS_FILE), new.map(|digest| digest + "\n"));
        (File::options().create(true).append(true).open(&path))
            .and_then(|mut file| file.write_all(line.unwrap_or_default().as_bytes()))
            .with_context(|| cannot_write(&path))
    }

    /// Whether a file, or every file in a folder, is as we wrote it.
    pub fn is_unedited(&self, path: PathBuf) -> bool {
        match fs::read_dir(&path) {
            _ if path.is_symlink() => false,
            Ok(entries) => entries.flatten().all(|entry| self.is_unedited(entry.path())),
            Err(_) if path.ends_with(DIGESTS_FILE) => true,
            Err(_) => Digest::of_file(&path).is_ok_and(|file| self.digests().contains(&file.hex())),
        }
    }

    /// Without the list nothing is known to be ours, so nothing is lost.
    fn digests(&self) -> HashSet<String> {
        let list = fs::read_to_string(self.folder.join(DIGESTS_FILE)).unwrap_or_default();
        list.lines().map(Into::into).collect()
    }
}

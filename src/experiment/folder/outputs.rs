//! Writes a results folder's files, and remembers their digests to tell later if one was edited.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plylab_common::text::{Digest, Draft, cannot_write};
use rayon::prelude::*;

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

    /// As [`Self::save`] for each, but in parallel, and with one reading of the digests.
    pub fn save_all<N, B>(&self, files: impl IntoIterator<Item = (N, B)>) -> Result<()>
    where
        N: AsRef<Path> + Sync,
        B: AsRef<[u8]> + Sync,
    {
        let (files, mut known) = (Vec::from_iter(files), self.digests());
        let digests: Vec<_> = files.par_iter().map(|(_, bytes)| Digest::of(bytes).hex()).collect();
        self.append(digests.into_iter().filter(|digest| known.insert(digest.clone())))?;
        files.par_iter().try_for_each(|(name, bytes)| {
            let draft = Draft::of(&self.folder.join(name), bytes.as_ref())?;
            self.listener.kept(draft.publish_beside(|old| known.contains(old))?);
            Ok(())
        })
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
        self.append(digest.map(Digest::hex).filter(|digest| !self.digests().contains(digest)))
    }

    fn append(&self, digests: impl IntoIterator<Item = String>) -> Result<()> {
        let lines: String = digests.into_iter().map(|digest| digest + "\n").collect();
        let path = self.folder.join(DIGESTS_FILE);
        (File::options().create(true).append(true).open(&path))
            .and_then(|mut file| file.write_all(lines.as_bytes()))
            .with_context(|| cannot_write(&path))
    }

    /// Whether a file, or every file in a folder, is as we wrote it.
    pub fn is_unedited(&self, path: PathBuf) -> bool {
        is_among(&path, &self.digests())
    }

    /// Without the list nothing is known to be ours, so nothing is lost.
    fn digests(&self) -> HashSet<String> {
        let list = fs::read_to_string(self.folder.join(DIGESTS_FILE)).unwrap_or_default();
        list.lines().map(Into::into).collect()
    }
}

fn is_among(path: &Path, digests: &HashSet<String>) -> bool {
    match fs::read_dir(path) {
        _ if path.is_symlink() => false,
        Ok(entries) => entries.flatten().all(|entry| is_among(&entry.path(), digests)),
        Err(_) if path.ends_with(DIGESTS_FILE) => true,
        Err(_) => Digest::of_file(path).is_ok_and(|file| digests.contains(&file.hex())),
    }
}

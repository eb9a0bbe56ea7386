//! The one way to write a file that the user names. It never loses the file that is there.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Digest;
use super::draft::{Draft, Kept, cannot_write, free_number, keep, keep_as};

pub struct Writer {
    /// The files that the command reads.
    inputs: Vec<PathBuf>,
}

impl Writer {
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { inputs: inputs.into_iter().collect() }
    }

    pub fn also_reading(&self, others: &[PathBuf]) -> Self {
        Self::new(self.inputs.iter().chain(others).cloned())
    }

    /// Finds out, before any long work, whether `path` can be written.
    pub fn check(&self, path: &Path) -> Result<()> {
        let name = path.display();
        ensure!(!path.is_dir(), "{name} is a folder, and a file's name is needed");
        ensure!(
            !self.inputs.iter().any(|input| is_same(input, path)),
            "this command reads {name}, so what it writes must be another file"
        );
        if path.exists() && !path.is_file() {
            return Ok(());
        }
        let whole = std::path::absolute(followed(path)).with_context(|| cannot_write(path))?;
        let nearest = whole.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&whole);
        tempfile::tempfile_in(nearest).map(drop).with_context(|| cannot_write(path))
    }

    /// Writes a file whole or not at all.
    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<Option<Kept>> {
        self.save_with(path, |mut file| Ok(file.write_all(bytes)?))
    }

    /// The same for contents too large to hold at once.
    pub fn save_with(
        &self,
        path: &Path,
        fill: impl FnOnce(&File) -> Result<()>,
    ) -> Result<Option<Kept>> {
        self.check(path)?;
        if path.exists() && !path.is_file() {
            let written = File::create(path).map_err(Into::into).and_then(|file| fill(&file));
            return written.map(|()| None).with_context(|| cannot_write(path));
        }
        let draft = Draft::create(&followed(path))?;
        fill(draft.file()).with_context(|| cannot_write(path))?;
        draft.publish_beside(|_| false)
    }

    /// Writes files that only make sense together, such as a script and its weights. A file with
    /// no contents is one that the set must not have.
    ///
    /// If any old file would be lost, all the old ones are kept, under one number.
    pub fn save_together(&self, files: &[(&Path, Option<&[u8]>)]) -> Result<Vec<Kept>> {
        let (mut paths, mut drafts, mut is_loss) = (Vec::new(), Vec::new(), false);
        for &(path, bytes) in files {
            self.check(path)?;
            if path.exists() && !path.is_file() {
                // A pipe or a device, which holds nothing to keep.
                bytes.map(|bytes| self.save(path, bytes)).transpose()?;
                continue;
            }
            let path = followed(path);
            let old = Digest::of_file(&path).ok().map(Digest::hex);
            let is_unchanged = old.is_some() && old == bytes.map(|new| Digest::of(new).hex());
            is_loss |= path.symlink_metadata().is_ok() && !is_unchanged;
            if let Some(bytes) = bytes {
                drafts.push((Draft::of(&path, bytes)?, is_unchanged));
            }
            paths.push(path);
        }
        let mut kept = Vec::new();
        if is_loss {
            let number = free_number(&paths);
            for path in paths.iter().filter(|path| path.symlink_metadata().is_ok()) {
                kept.push(keep_as(path, number).with_context(|| cannot_write(path))?);
            }
        }
        for (draft, is_unchanged) in drafts {
            if is_loss || !is_unchanged {
                draft.publish()?;
            }
        }
        Ok(kept)
    }

    /// Begins a file that is written as work goes on. It replaces one that is empty, or whose
    /// first line `is_ours` knows.
    pub fn begin(&self, path: &Path, is_ours: fn(&str) -> bool) -> Result<(File, Option<Kept>)> {
        self.check(path)?;
        let may_go = || {
            let mut line = String::new();
            BufReader::new(File::open(path).ok()?.take(1 << 12)).read_line(&mut line).ok()?;
            (line.is_empty() || is_ours(&line)).then_some(())
        };
        let kept = (path.is_file() && may_go().is_none()).then(|| keep(&followed(path)));
        let begin = |kept| {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            Ok((File::create(path)?, kept))
        };
        kept.transpose().and_then(begin).with_context(|| cannot_write(path))
    }
}

/// Whether two paths lead to one file or folder, or will once it is made. A pipe is not opened to
/// find out.
pub fn is_same(a: &Path, b: &Path) -> bool {
    if !a.exists() {
        return matches!([a, b].map(std::path::absolute), [Ok(a), Ok(b)] if a == b);
    }
    [a, b].iter().all(|path| path.is_file() || path.is_dir())
        && same_file::is_same_file(a, b).unwrap_or(false)
}

/// A link stays a link, and the file that it leads to is the one written.
fn followed(path: &Path) -> PathBuf {
    path.canonicalize().ok().filter(|_| path.is_symlink()).unwrap_or_else(|| path.into())
}

//! The one way to write a user's file. It never loses the file that is there, and a write that fails
//! leaves no part of a new one.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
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
            make_folder_of(path)?;
            Ok((File::create(path)?, kept))
        };
        kept.transpose().and_then(begin).with_context(|| cannot_write(path))
    }

    /// Makes a file, and its folder if need be. It is an error if the name is taken.
    pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
        // The empty file holds the name against anyone else who wants it.
        let reserved = make_folder_of(path).and_then(|()| File::create_new(path));
        drop(reserved.with_context(|| cannot_write(path))?);
        Draft::of(path, bytes).and_then(Draft::publish).inspect_err(|_| {
            let _ = fs::remove_file(path);
        })
    }

    /// Saves the user's own edit in place of a file, whose permissions it keeps.
    pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
        let draft = Draft::of(&followed(path), bytes)?;
        if let Ok(permissions) = path.metadata().map(|old| old.permissions()) {
            ensure!(!permissions.readonly(), "{} is read-only; save a copy of it", path.display());
            draft.file().set_permissions(permissions).with_context(|| cannot_write(path))?;
        }
        draft.publish()
    }

    /// Adds all of `bytes` to the end of a file, or none of them.
    pub fn append(path: &Path, bytes: &[u8]) -> Result<()> {
        let append = || {
            make_folder_of(path)?;
            let mut file = File::options().create(true).append(true).open(path)?;
            let length = file.metadata()?.len();
            file.write_all(bytes).inspect_err(|_| {
                // Windows cannot shorten a file that is open only for appending.
                let _ = File::options().write(true).open(path).and_then(|it| it.set_len(length));
            })
        };
        append().with_context(|| cannot_write(path))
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

fn make_folder_of(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn creating_takes_no_other_files_place_and_leaves_nothing_if_it_fails() {
        let folder = tempfile::tempdir().unwrap();
        let [file, blocked] = ["new/a.rhai", "b.rhai"].map(|name| folder.path().join(name));
        Writer::create(&file, b"first").unwrap();
        assert!(Writer::create(&file, b"second").is_err());
        Writer::append(&file, b" and more").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"first and more");
        // A folder in the draft's place fails the write, after the name has been taken.
        fs::create_dir(blocked.with_added_extension("plylab-part")).unwrap();
        assert!(Writer::create(&blocked, b"text").is_err());
        assert!(!blocked.exists());
    }
}

//! Atomic writes: a crash or a full disk leaves the old file as it was.
//!
//! This is only the mechanism. A user's file goes through [`super::Writer`], which decides what
//! happens to the file that is there.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use super::Digest;

const DRAFT_ENDING: &str = "plylab-part";

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes one of our own files whole or not at all.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    Draft::of(path, bytes)?.publish()
}

/// A file that is to take another's place. Dropped unpublished, it is removed.
pub struct Draft {
    file: File,
    /// A fixed name, so that the next run clears up after a crash.
    path: TempPath,
    target: PathBuf,
}

impl Draft {
    /// Makes the target's folder if need be.
    pub fn create(target: &Path) -> Result<Self> {
        let create = || {
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            let path = TempPath::try_from_path(target.with_added_extension(DRAFT_ENDING))?;
            // Removed first, so that a link of this name is not followed out of the folder.
            let _ = fs::remove_file(&path);
            io::Result::Ok(Self { file: File::create_new(&path)?, path, target: target.into() })
        };
        create().with_context(|| cannot_write(target))
    }

    pub fn of(target: &Path, bytes: &[u8]) -> Result<Self> {
        let draft = Self::create(target)?;
        draft.append(bytes).map(|()| draft)
    }

    /// Whether a file is a draft that a crash left behind.
    pub fn is_leftover(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending == DRAFT_ENDING)
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        self.file().write_all(bytes).with_context(|| cannot_write(&self.target))
    }

    pub fn digest(&self) -> Result<Digest> {
        Ok(Digest::of_file(&self.path)?)
    }

    /// Takes the target's place, whatever is there.
    pub fn publish(self) -> Result<()> {
        let Self { file, path, target } = self;
        sync(&file).with_context(|| cannot_write(&target))?;
        drop(file);
        rename(&path, &target).with_context(|| cannot_write(&target))
    }

    /// As [`Self::publish`], but a file that is there is kept, unless it has the same bytes or
    /// `may_go` accepts its digest.
    pub fn publish_beside(self, may_go: impl FnOnce(&str) -> bool) -> Result<Option<Kept>> {
        let target = &self.target;
        ensure!(!target.is_dir(), "{}: it is a folder", cannot_write(target));
        let old = target.is_file().then(|| Digest::of_file(target).ok()).flatten().map(Digest::hex);
        if old.is_some() && old == Some(self.digest()?.hex()) {
            return Ok(None);
        }
        let is_free = target.symlink_metadata().is_err() || old.is_some_and(|old| may_go(&old));
        let kept =
            (!is_free).then(|| keep(target)).transpose().with_context(|| cannot_write(target))?;
        self.publish().map(|()| kept)
    }
}

/// A file that was moved out of the way. It displays as the note that tells its owner.
#[must_use]
pub struct Kept(PathBuf);

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (was, is) = (self.0.with_extension(""), self.0.display());
        write!(f, "The {} that was there is kept as {is}.", was.display())
    }
}

/// Moves a file to the first free name of `NAME.1`, `NAME.2` and so on.
pub(super) fn keep(path: &Path) -> Result<Kept> {
    keep_as(path, free_number(&[path]))
}

/// The first number that can be added to each of these names without meeting another file.
pub(super) fn free_number(paths: &[impl AsRef<Path>]) -> u64 {
    let is_free = |number: &u64| {
        paths.iter().all(|path| numbered(path.as_ref(), *number).symlink_metadata().is_err())
    };
    (1..).find(is_free).expect("numbers never run out")
}

pub(super) fn keep_as(path: &Path, number: u64) -> Result<Kept> {
    let place = numbered(path, number);
    rename(path, &place).map(|()| Kept(place))
}

fn numbered(path: &Path, number: u64) -> PathBuf {
    path.with_added_extension(number.to_string())
}

/// Waits until a file's data is on the disk, where its file system can do that.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| if cannot_sync(&error) { Ok(()) } else { Err(error) })
}

/// On macOS `sync_data` asks for `F_FULLFSYNC`, which network shares and some drives lack. The
/// standard library has no `ErrorKind` for the two numbers that they answer with.
fn cannot_sync(error: &io::Error) -> bool {
    const ENOTTY: i32 = 25;
    const APPLE_ENOTSUP: i32 = 45;
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || (cfg!(unix) && matches!(error.raw_os_error(), Some(ENOTTY | APPLE_ENOTSUP)))
}

/// On Windows a file cannot be moved or replaced while most programs have it open. A virus scanner
/// soon lets go; a spreadsheet does not.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
    };
    let mut moved = fs::rename(from, to);
    for _ in 0..20 {
        if !moved.as_ref().is_err_and(is_held) {
            return Ok(moved?);
        }
        std::thread::sleep(Duration::from_millis(100));
        moved = fs::rename(from, to);
    }
    moved.context("another program seems to have it open; close it there, and try again")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_that_cannot_sync_is_no_failure_but_a_bad_disk_is() {
        let (input_output, no_space, apple_unsupported) = (5, 28, 45);
        let verdicts = [input_output, no_space, apple_unsupported]
            .map(|number| cannot_sync(&io::Error::from_raw_os_error(number)));
        assert_eq!(verdicts, [false, false, true]);
        sync(&File::create("/dev/null").unwrap()).unwrap();
    }
}

//! Writing a file so that a crash or a full disk leaves the old one as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).with_context(|| cannot_write(path))?;
    replace(path, |out| out.write_all(bytes))
}

/// Writes a file whole or not at all.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let draft = Draft::create(path)?;
    let mut out = BufWriter::with_capacity(1 << 16, draft.file());
    write(&mut out).and_then(|()| out.flush()).with_context(|| cannot_write(path))?;
    drop(out);
    draft.publish().map(drop)
}

/// A file that is to take another's place. Dropped unpublished, it is removed.
///
/// Its name is fixed, so that the next run clears up after a crash.
pub struct Draft {
    file: tempfile::NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn create(target: &Path) -> Result<Self> {
        let create = || {
            let path = tempfile::TempPath::try_from_path(target.with_added_extension("part"))?;
            // Removed first, so that a link of this name is not followed out of the folder.
            let _ = fs::remove_file(&path);
            io::Result::Ok(tempfile::NamedTempFile::from_parts(File::create_new(&path)?, path))
        };
        Ok(Self { file: create().with_context(|| cannot_write(target))?, target: target.into() })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        self.file().write_all(bytes).with_context(|| cannot_write(&self.target))
    }

    pub fn publish(self) -> Result<File> {
        (self.file.as_file().sync_data())
            .and_then(|()| Ok(self.file.persist(&self.target)?))
            .with_context(|| cannot_write(&self.target))
    }
}

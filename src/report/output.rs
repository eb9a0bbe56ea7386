//! A derived file, which replaces the one before only once it is whole.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub struct Output {
    path: PathBuf,
    file: BufWriter<File>,
    draft: Draft,
}

/// Where a file is written first. A failure leaves nothing there.
struct Draft(PathBuf);

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

impl Output {
    pub fn create(folder: &Path, name: &str) -> Result<Self> {
        let (path, draft) = (folder.join(name), Draft(folder.join(format!(".{name}.part"))));
        let file = File::create(&draft.0).with_context(|| cannot_write(&path))?;
        Ok(Self { path, file: BufWriter::with_capacity(1 << 16, file), draft })
    }

    /// Writes a whole file at once.
    pub fn save(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
        let mut output = Self::create(folder, name)?;
        output.write(bytes)?;
        output.finish()
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let Self { path, mut file, draft } = self;
        file.flush().with_context(|| cannot_write(&path))?;
        // Windows does not rename a file that is open.
        drop(file);
        fs::rename(&draft.0, &path).with_context(|| cannot_write(&path))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

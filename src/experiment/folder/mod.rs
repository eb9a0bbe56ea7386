//! A results folder, held for writing. A crash at any moment leaves it fit to resume.

mod carry;
mod earlier;
mod journal;

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use carry::carry_over;
pub use journal::Journal;

use super::record::{MANIFEST_FILE, Manifest, PAGE_FILE, Record, SCRIPTS_FOLDER};
use crate::text::{cannot_write, replace};

/// Holds the progress of `tune`, which comes before there is a record.
pub const TUNING_FOLDER: &str = "tuning";
const LOCK_FILE: &str = ".lock";
/// What leaves a folder as good as empty: our own beginnings, and what other programs strew.
const LITTER: [&str; 7] = [
    LOCK_FILE,
    TUNING_FOLDER,
    "run.json.part",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".gitkeep",
];

/// The name and the text of each file in `scripts/`.
pub type Scripts = std::collections::BTreeMap<String, String>;

pub struct Folder {
    path: PathBuf,
    /// The system lets go of it however this process ends.
    _lock: File,
}

impl Folder {
    /// Makes the folder if need be, and keeps other runs out of it.
    ///
    /// One that holds anything but results of ours is refused untouched.
    pub fn claim(path: &Path) -> Result<Self> {
        let name = path.display();
        ensure!(!path.as_os_str().is_empty(), "the results folder needs a name");
        ensure!(!path.is_file(), "{name} is a file; choose another results folder with --out");
        fs::create_dir_all(path).with_context(|| format!("cannot make the folder {name}"))?;
        stored_record(path).with_context(|| {
            format!("{name} is left as it is; choose another results folder with --out")
        })?;
        let lock_path = path.join(LOCK_FILE);
        let lock = (File::options().create(true).append(true).open(&lock_path))
            .with_context(|| cannot_write(&lock_path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => {
                bail!("{name} is in use by another run; wait for it, or choose another with --out")
            }
            Err(TryLockError::Error(error)) => Err(error).with_context(|| {
                format!("cannot lock {name}; choose a folder on another file system with --out")
            }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The results that are here now.
    pub fn record(&self) -> Result<Option<Record>> {
        stored_record(&self.path)
    }

    /// Whether the last run got as far as the last derived file.
    pub fn has_report(&self) -> bool {
        self.path.join(PAGE_FILE).exists()
    }

    /// Writes `run.json`, which marks the folder as ours, and then the scripts.
    pub fn describe(&self, manifest: &Manifest, scripts: &Scripts) -> Result<()> {
        replace(&self.path.join(MANIFEST_FILE), |out| {
            serde_json::to_writer_pretty(&mut *out, manifest)?;
            writeln!(out)
        })?;
        let folder = self.path.join(SCRIPTS_FOLDER);
        fs::create_dir_all(&folder).with_context(|| cannot_write(&folder))?;
        for (name, source) in scripts {
            let path = folder.join(name);
            if !fs::read(&path).is_ok_and(|stored| stored == source.as_bytes()) {
                replace(&path, |out| out.write_all(source.as_bytes()))?;
            }
        }
        Ok(())
    }
}

fn stored_record(folder: &Path) -> Result<Option<Record>> {
    let names: Vec<_> = (fs::read_dir(folder))
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect())
        .with_context(|| format!("cannot list {}", folder.display()))?;
    if folder.join(MANIFEST_FILE).exists() {
        return Record::open(folder).map(Some);
    }
    match names.iter().filter(|&name| !LITTER.iter().any(|litter| name == litter)).min() {
        Some(name) => bail!("it holds `{}`, and is not a results folder", name.display()),
        None => Ok(None),
    }
}

//! A results folder, held for writing. A crash at any moment leaves it fit to resume.

mod earlier;
mod journal;
mod outputs;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use outputs::DIGESTS_FILE;
use plylab_common::text::{cannot_write, is_same};

pub use journal::Journal;
pub use outputs::Outputs;

use super::Listener;
use super::record::{
    ANALYSIS_FILE, ANALYSIS_FOLDER, CHARTS_FOLDER, COST_FILE, FEEDBACK_FOLDER, FORFEITS_FOLDER,
    GAMES_FILE, GRADES_FILE, MANIFEST_FILE, Manifest, PAGE_FILE, PAIRINGS_FILE, PDN_FILE,
    POSITIONS_FILE, Record, SCRIPTS_FOLDER, STANDINGS_FILE, TABLES_FOLDER, TUNING_FOLDER,
    UPLOAD_FILE, WON_ENDINGS_FILE,
};

const LOCK_FILE: &str = ".lock";
/// What belongs to one run, `run.json` aside. The games go last, since all else can be made again.
const RESULTS: [&str; 18] = [
    GRADES_FILE,
    UPLOAD_FILE,
    FEEDBACK_FOLDER,
    ANALYSIS_FILE,
    ANALYSIS_FOLDER,
    PAGE_FILE,
    CHARTS_FOLDER,
    TABLES_FOLDER,
    PDN_FILE,
    STANDINGS_FILE,
    PAIRINGS_FILE,
    WON_ENDINGS_FILE,
    COST_FILE,
    POSITIONS_FILE,
    SCRIPTS_FOLDER,
    FORFEITS_FOLDER,
    DIGESTS_FILE,
    GAMES_FILE,
];
/// A folder that holds only these counts as empty: files that a run makes before its record, and
/// files that other programs leave everywhere.
const LITTER: [&str; 7] = [
    LOCK_FILE,
    TUNING_FOLDER,
    "run.json.part",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".gitkeep",
];

/// The path and the contents of each file in `scripts/`.
pub type Scripts = std::collections::BTreeMap<String, Vec<u8>>;

pub struct Folder<'a> {
    path: PathBuf,
    listener: &'a dyn Listener,
    /// The operating system releases the lock however this process ends.
    _lock: File,
}

impl<'a> Folder<'a> {
    /// Makes the folder if need be, and keeps other runs out of it.
    ///
    /// One that holds anything but results of ours is refused untouched.
    pub fn claim(path: &Path, listener: &'a dyn Listener) -> Result<Self> {
        let name = path.display();
        ensure!(!path.as_os_str().is_empty(), "the results folder needs a name");
        ensure!(!path.is_file(), "{name} is a file; choose another results folder with --out");
        fs::create_dir_all(path).with_context(|| format!("cannot make the folder {name}"))?;
        stored_record(path).with_context(|| {
            format!("{name} is left as it is; choose another results folder with --out")
        })?;
        let lock_path = path.join(LOCK_FILE);
        // Windows cannot lock a file that is open only for appending. Its locks also shut out
        // readers, so the lock is on an empty file that nothing reads.
        let lock = (File::options().create(true).write(true).truncate(false).open(&lock_path))
            .with_context(|| cannot_write(&lock_path))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                bail!("{name} is in use by another run; wait for it, or choose another with --out")
            }
            // Some clusters' file systems have no locks.
            Err(TryLockError::Error(why)) => listener.warn(&format!(
                "cannot lock {name}: {why}; start no other run in it until this one ends"
            )),
        }
        let folder = Self { path: path.to_owned(), listener, _lock: lock };
        folder.outputs().remember(None).map(|()| folder)
    }

    /// Whether a job has begun to work in a folder, which it may do long before it has a record.
    pub fn is_begun(path: &Path) -> bool {
        [MANIFEST_FILE, DIGESTS_FILE].iter().any(|name| path.join(name).symlink_metadata().is_ok())
    }

    pub fn outputs(&self) -> Outputs<'_> {
        Outputs { folder: &self.path, listener: self.listener }
    }

    /// Refuses a path that these results, or the earlier ones beside them, read or write.
    pub fn check_apart(&self, path: &Path) -> Result<()> {
        let is_ours = |part: &Path| {
            let (Some(parent), Some(name)) = (part.parent(), part.file_name()) else {
                return false;
            };
            let mut names = RESULTS.into_iter().chain([MANIFEST_FILE, TUNING_FOLDER, LOCK_FILE]);
            let mut folders = self.earlier().chain([self.path.clone()]);
            names.any(|ours| name.eq_ignore_ascii_case(ours))
                && folders.any(|folder| is_same(&folder, parent))
        };
        let whole = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        ensure!(
            !is_same(path, &self.path) && !whole.ancestors().any(is_ours),
            "{} belongs to the results folder, so what is written must be another file",
            path.display()
        );
        Ok(())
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

    /// Writes `run.json`, and then the scripts.
    pub fn describe(&self, manifest: &Manifest, scripts: &Scripts) -> Result<()> {
        let json = serde_json::to_string_pretty(manifest)? + "\n";
        self.outputs().save(MANIFEST_FILE, json.as_bytes())?;
        fs_err::create_dir_all(self.path.join(SCRIPTS_FOLDER))?;
        let place = |name| Path::new(SCRIPTS_FOLDER).join(name);
        self.outputs().save_all(scripts.iter().map(|(name, source)| (place(name), source)))
    }
}

fn stored_record(folder: &Path) -> Result<Option<Record>> {
    let has = |name| folder.join(name).exists();
    if has(MANIFEST_FILE) {
        return Record::open(folder).map(Some);
    }
    let names = fs_err::read_dir(folder)?.map(|entry| entry.map(|entry| entry.file_name()));
    let mut names = names.collect::<Result<Vec<_>, _>>()?;
    // In a folder that we began, a user's own files may stand before the record does.
    let is_ours = has(DIGESTS_FILE) && !has(GAMES_FILE);
    names.retain(|name| !is_ours && !LITTER.iter().any(|litter| name == litter));
    match names.iter().min() {
        Some(name) => bail!("it holds `{}`, and is not a results folder", name.display()),
        None => Ok(None),
    }
}

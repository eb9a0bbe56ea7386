//! Earlier results, kept beside a folder as `NAME.1`, `NAME.2` and so on.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Folder;
use crate::experiment::record::{
    CHARTS_FOLDER, GAMES_FILE, MANIFEST_FILE, PAGE_FILE, PAIRINGS_FILE, PDN_FILE, SCRIPTS_FOLDER,
    STANDINGS_FILE,
};

/// What belongs to one run, `run.json` aside. The games go last, since all else can be made again.
const RESULTS: [&str; 7] =
    [PAGE_FILE, CHARTS_FOLDER, PDN_FILE, STANDINGS_FILE, PAIRINGS_FILE, SCRIPTS_FOLDER, GAMES_FILE];

impl Folder {
    /// Moves the results to the next free number, and returns where.
    ///
    /// The folder itself stays, with its lock and any files of the user's. `run.json` is copied
    /// first, so that games are never without the settings that they were played under.
    pub fn set_aside(&self) -> Result<PathBuf> {
        let number = self.numbers().last().map_or(1, |&last| u64::from(last) + 1);
        let place = self.numbered(number);
        self.move_results(&place).with_context(|| {
            format!(
                "cannot keep the earlier results of {} as {}",
                self.path.display(),
                place.display()
            )
        })?;
        Ok(place)
    }

    fn move_results(&self, place: &Path) -> io::Result<()> {
        fs::create_dir(place)?;
        if let Err(error) = fs::copy(self.path.join(MANIFEST_FILE), place.join(MANIFEST_FILE)) {
            let _ = fs::remove_dir_all(place);
            return Err(error);
        }
        for name in RESULTS {
            match fs::rename(self.path.join(name), place.join(name)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                moved => moved?,
            }
        }
        Ok(())
    }

    /// Where earlier results may be, the latest first.
    pub fn earlier(&self) -> impl Iterator<Item = PathBuf> {
        self.numbers().into_iter().rev().map(|number| self.numbered(number.into()))
    }

    fn numbered(&self, number: u64) -> PathBuf {
        self.named().with_added_extension(number.to_string())
    }

    /// The numbers in use beside the folder, ascending.
    fn numbers(&self) -> Vec<u32> {
        let path = self.named();
        let number = |entry: fs::DirEntry| {
            let name = PathBuf::from(entry.file_name());
            (name.file_stem() == path.file_name())
                .then(|| name.extension()?.to_str()?.parse().ok())?
        };
        let parent = Path::new(".").join(path.parent().unwrap_or(&path));
        let mut numbers: Vec<_> =
            fs::read_dir(parent).into_iter().flatten().flatten().filter_map(number).collect();
        numbers.sort_unstable();
        numbers
    }

    /// A path that ends in the folder's own name, which `.` and a link do not.
    fn named(&self) -> PathBuf {
        let tidy: PathBuf = self.path.components().collect();
        if tidy.file_name().is_some() && !tidy.is_symlink() {
            return tidy;
        }
        tidy.canonicalize().unwrap_or(tidy)
    }
}

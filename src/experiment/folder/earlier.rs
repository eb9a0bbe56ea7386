//! Earlier results, kept beside a folder as `NAME.1`, `NAME.2` and so on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plylab_common::text::{Digest, rename};

use super::{Folder, RESULTS};
use crate::record::{GRADES_FILE, MANIFEST_FILE, UPLOAD_FILE};

impl Folder<'_> {
    /// Moves the results to the next free number, and returns where.
    ///
    /// The folder itself stays, with its lock and any files of the user's. `run.json` is copied
    /// first, so that games are never without the settings that they were played under.
    pub fn set_aside(&self) -> Result<PathBuf> {
        let number = self.numbers().last().map_or(1, |&last| u64::from(last) + 1);
        let (place, outputs) = (self.numbered(number), self.outputs());
        let is_edited = |file: PathBuf| file.exists() && !outputs.is_unedited(file);
        let mut edited = vec![GRADES_FILE, UPLOAD_FILE];
        edited.retain(|name| is_edited(self.path.join(name)));
        self.move_results(&place).with_context(|| {
            format!(
                "cannot keep the earlier results of {} as {}",
                self.path.display(),
                place.display()
            )
        })?;
        for name in edited {
            outputs.listener.warn(&format!(
                "your changes to {name} are kept in {}, and the new {name} will not have them",
                place.join(name).display()
            ));
        }
        Ok(place)
    }

    /// All or none, since Windows may refuse one that a spreadsheet has open.
    fn move_results(&self, place: &Path) -> Result<()> {
        fs::create_dir(place)?;
        let (manifest, mut moved) = (self.path.join(MANIFEST_FILE), Vec::new());
        let mut move_all = || {
            fs::copy(&manifest, place.join(MANIFEST_FILE))?;
            for name in RESULTS.into_iter().filter(|name| self.path.join(name).exists()) {
                rename(&self.path.join(name), &place.join(name)).context(name)?;
                moved.push(name);
            }
            anyhow::Ok(())
        };
        if let Err(error) = move_all() {
            moved.iter().try_for_each(|name| rename(&place.join(name), &self.path.join(name)))?;
            fs_err::remove_dir_all(place)?;
            return Err(error);
        }
        // Edited or not, it now has a copy, and may be replaced.
        self.outputs().remember(Some(Digest::of_file(&manifest)?))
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

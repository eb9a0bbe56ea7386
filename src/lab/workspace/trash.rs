//! Deleting and renaming. Nothing is ever removed: it is moved to `.plylab/deleted`, where each
//! deletion has a folder, and can be recovered from there.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use plylab_common::text::{is_same, rename};
use serde::{Deserialize, Serialize};

use super::{OWN_FOLDER, Workspace, weights_name};

const DELETED_FOLDER: &str = "deleted";
const INDEX_FILE: &str = "index.json";

/// Files that were taken out of the folder together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Deleted {
    /// When, in milliseconds since 1970. No two have the same.
    pub id: u64,
    /// A script or an experiment, and then what belongs with it. Some may have had no file, and
    /// have none again after recovering.
    pub names: Vec<String>,
    /// Whether other files took their place.
    pub was_replaced: bool,
}

impl Workspace {
    /// Takes out a file with its weights, and gives the deletion's id.
    pub fn delete(&self, name: &str) -> Result<u64> {
        self.locate(name)?;
        ensure!(exists(&self.entry(name)?), "there is no {name}");
        self.set_aside([name.to_owned()].into_iter().chain(weights_name(name)).collect(), false)
    }

    /// Puts deleted files back. If others had taken their names, it gives the id that those now have.
    pub fn recover(&self, id: u64) -> Result<Option<u64>> {
        let (Deleted { names, .. }, folder) = (self.deletion(id)?, self.deletion_folder(id)?);
        ensure!(!names.is_empty(), "those files are no longer among the deleted ones");
        let paths = self.entries(&names)?;
        let is_taken = paths.iter().any(|path| exists(path));
        let displaced = is_taken.then(|| self.set_aside(names.clone(), true)).transpose()?;
        let stored = names.iter().map(|name| self.confine_parent(folder.join(name)));
        move_all(stored.collect::<Result<Vec<_>>>()?.into_iter().zip(paths))?;
        fs_err::remove_file(folder.join(INDEX_FILE))?;
        remove_empty_folders(&folder);
        Ok(displaced)
    }

    /// Gives a file another name, which its weights and its versions follow.
    pub fn rename(&self, name: &str, new_name: &str) -> Result<()> {
        let ending = name.rsplit('.').next().unwrap_or_default();
        ensure!(
            self.locate(name)?.1 == self.locate(new_name)?.1,
            "the new name must end in .{ending} too, since the text stays as it is"
        );
        let with_weights = |name: &str| -> Vec<String> {
            [name.to_owned()].into_iter().chain(weights_name(name)).collect()
        };
        let new_names = with_weights(new_name);
        let (from, to) = (self.entries(&with_weights(name))?, self.entries(&new_names)?);
        ensure!(exists(&from[0]), "there is no {name}");
        for ((from, to), taken) in from.iter().zip(&to).zip(&new_names) {
            // Some file systems ignore letter case.
            let is_own = name.to_lowercase() == new_name.to_lowercase() && is_same(from, to);
            ensure!(!exists(to) || is_own, "there is already a {taken}; choose another name");
        }
        move_all(from.into_iter().zip(to))?;
        self.rename_versions(name, new_name)
    }

    /// Moves whichever of these files exist to a new deletion, and gives its id.
    pub(super) fn set_aside(&self, names: Vec<String>, was_replaced: bool) -> Result<u64> {
        let paths = self.entries(&names)?;
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let id = now.max(self.deletion_ids().first().map_or(0, |latest| latest.saturating_add(1)));
        let folder = self.deletion_folder(id)?;
        let places: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
        self.write_notes(&index_name(id), &Deleted { id, names, was_replaced })?;
        move_all(paths.into_iter().zip(places)).map(|()| id).inspect_err(|_| {
            let _ = fs::remove_file(folder.join(INDEX_FILE));
        })
    }

    /// The latest first.
    pub(super) fn deleted(&self) -> Vec<Deleted> {
        let ids = self.deletion_ids().into_iter().take(limits::WORKBENCH_DELETIONS);
        ids.filter_map(|id| self.deletion(id).ok()).filter(|it| !it.names.is_empty()).collect()
    }

    fn deletion_ids(&self) -> Vec<u64> {
        let entries = fs::read_dir(self.root.join(OWN_FOLDER).join(DELETED_FOLDER));
        let names = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut ids: Vec<u64> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids
    }

    fn deletion(&self, id: u64) -> Result<Deleted> {
        Ok(Deleted { id, ..self.read_notes(&index_name(id))? })
    }

    fn deletion_folder(&self, id: u64) -> Result<PathBuf> {
        self.confine(&Path::new(OWN_FOLDER).join(DELETED_FOLDER).join(id.to_string()))
    }

    fn entries(&self, names: &[String]) -> Result<Vec<PathBuf>> {
        names.iter().map(|name| self.entry(name)).collect()
    }

    /// A deleted link may lead nowhere from its new place, so only its folder is checked.
    fn confine_parent(&self, path: PathBuf) -> Result<PathBuf> {
        path.parent().map(|parent| self.confine(parent)).transpose()?;
        Ok(path)
    }
}

fn index_name(id: u64) -> String {
    format!("{DELETED_FOLDER}/{id}/{INDEX_FILE}")
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Moves each file that exists: all of them, or none.
fn move_all(moves: impl Iterator<Item = (PathBuf, PathBuf)>) -> Result<()> {
    let mut done: Vec<(PathBuf, PathBuf)> = Vec::new();
    for (from, to) in moves.filter(|(from, _)| exists(from)) {
        let made = to.parent().map_or(Ok(()), fs_err::create_dir_all);
        if let Err(error) = made.map_err(Into::into).and_then(|()| rename(&from, &to)) {
            done.iter().try_for_each(|(from, to)| rename(to, from))?;
            return Err(error).with_context(|| format!("cannot move {}", from.display()));
        }
        done.push((from, to));
    }
    Ok(())
}

/// A folder that still holds a file stays.
fn remove_empty_folders(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            remove_empty_folders(&entry.path());
        }
    }
    let _ = fs::remove_dir(folder);
}

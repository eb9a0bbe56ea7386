//! Whose each file is, in a class whose entries share a folder.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use plylab_script::weights_beside;

use super::intake::{holds_entry, imports, is_named_after};

/// Its paths have the links among their folders followed.
#[derive(Clone, Debug, Default)]
pub struct FileOwnership {
    /// A file that holds no entry is a library, which everyone may import, so it is not among these.
    entries: BTreeSet<PathBuf>,
    /// The weights of each entry, and the files that it imports and that are named after it.
    parts: HashMap<PathBuf, Vec<PathBuf>>,
}

/// What a file is to a rival.
pub enum Claim {
    Entry,
    Part,
}

impl FileOwnership {
    pub fn among<'a>(players: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut ownership = Self::default();
        for player in players.filter(|player| holds_entry(player)) {
            let entry = in_real_folder(player);
            let imported = imports(player).into_iter().flat_map(|file| file.canonicalize());
            let helpers = imported.filter(|file| is_named_after(file, &entry));
            for part in helpers.chain([weights_beside(&entry)]) {
                ownership.parts.entry(part).or_default().push(entry.clone());
            }
            ownership.entries.insert(entry);
        }
        ownership
    }

    /// Whether `file` is part of a rival's submission, and not of the one whose main file is `own`.
    pub fn rivals_claim(&self, file: &Path, own: &Path) -> Option<Claim> {
        let (file, own) = (file.canonicalize().ok()?, in_real_folder(own));
        // The largest folder that holds the file and not our entry, or else the file alone.
        let apart = file.ancestors().take_while(|above| !own.starts_with(above)).last()?;
        if self.entries.contains(&file) {
            return Some(Claim::Entry);
        }
        let is_ours = is_named_after(&file, &own);
        let mut owners = self.parts.get(&file).into_iter().flatten();
        let is_part = !is_ours && owners.any(|owner| *owner != own);
        (is_part || self.entries_in(apart).next().is_some()).then_some(Claim::Part)
    }

    /// Whether an entry's folder holds another entry.
    pub fn shares_folder(&self, entry: &Path) -> bool {
        let own = in_real_folder(entry);
        own.parent().is_some_and(|folder| self.entries_in(folder).any(|other| *other != own))
    }

    fn entries_in<'a>(&'a self, place: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.entries.range(place.to_owned()..).take_while(move |entry| entry.starts_with(place))
    }
}

/// The path with the links among its folders followed, though not the file itself if it is one.
fn in_real_folder(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name))
}

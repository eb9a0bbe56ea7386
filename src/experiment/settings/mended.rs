//! Work that reached the instructor outside the course site, in place of what the download has.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use plylab_play::{ClassList, PlayerSpec, Who};

use crate::grading::squashed;
use crate::record::KnownBy;

/// An entry with no id takes the place of the one student whose id or whole name it bears. Returns
/// each replaced entry, by the name of its player.
pub fn replace_entries(
    entries: &mut Vec<PlayerSpec>,
    class: &ClassList,
) -> Result<HashMap<String, (Who, KnownBy)>> {
    let from_site = |entry: &PlayerSpec| class.student(&entry.who).filter(|it| it.id.is_some());
    let (mut ids, mut names) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for (place, entry) in entries.iter().enumerate() {
        let Some(student) = from_site(entry) else { continue };
        let id = student.id.as_deref().unwrap_or_default();
        ids.entry(id.to_lowercase()).or_default().push((place, student));
        names.entry(squashed(&student.name)).or_default().push((place, student));
    }
    let (mut replaced, mut moved) = (HashMap::new(), Vec::new());
    for (from, entry) in entries.iter().enumerate().filter(|(_, it)| from_site(it).is_none()) {
        let Some(label) = label(entry, class) else { continue };
        let by_name =
            || spellings(&label).iter().filter_map(|it| names.get(it)).flatten().collect();
        let found: Vec<_> =
            ids.get(&label.to_lowercase()).map_or_else(by_name, |it| it.iter().collect());
        let &(to, student) = match found[..] {
            [] => continue,
            [only] => only,
            _ => {
                let ids: Vec<_> = found.iter().filter_map(|(_, it)| it.id.as_deref()).collect();
                bail!(
                    "{} could be the work of several students; name it after one's id: {}",
                    entry.who,
                    ids.join(" or ")
                )
            }
        };
        let known_by =
            if ids.contains_key(&label.to_lowercase()) { KnownBy::Id } else { KnownBy::Name };
        ensure!(
            replaced.insert(student.player.clone(), (entries[to].who.clone(), known_by)).is_none(),
            "{} is the second entry to replace that of {}; give only one",
            entry.who,
            student.player
        );
        moved.push((from, to));
    }
    for &(from, to) in &moved {
        (entries[to].who, entries[to].keys.class) =
            (entries[from].who.clone(), entries[from].keys.class.clone());
    }
    for &(from, _) in moved.iter().rev() {
        entries.remove(from);
    }
    Ok(replaced)
}

/// Whose work an entry says that it is.
fn label(entry: &PlayerSpec, class: &ClassList) -> Option<String> {
    let of_file = || Some(entry.who.path().and_then(Path::file_stem)?.display().to_string());
    match (class.student(&entry.who), &entry.keys.name) {
        // Its player's name may have been added to, to tell it from the download's.
        (Some(student), Some(name)) if name.starts_with(&student.name) => {
            Some(student.name.clone())
        }
        (_, name) => name.clone().or_else(of_file),
    }
}

/// A name starting from each of its words, since a site may put the last name first.
fn spellings(name: &str) -> HashSet<String> {
    let words: Vec<_> = name.split([' ', '_', '-', ',']).map(squashed).collect();
    let from = |first: usize| [&words[first..], &words[..first]].concat().concat();
    (0..words.len()).map(from).filter(|spelling| !spelling.is_empty()).collect()
}

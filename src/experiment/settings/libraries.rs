//! Tells entries from the files that they import, which a pattern such as `*.rhai` matches too.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use plylab_play::{ClassList, PlayerSpec, Who};
use plylab_script as script;

use crate::Listener;

/// Drops each file that an entry imports, unless it is an entry itself. That gets a warning, except
/// within a class, which refuses it.
pub fn drop_libraries<T>(
    players: &mut Vec<T>,
    spec: impl Fn(&T) -> &PlayerSpec,
    class: &ClassList,
    listener: &dyn Listener,
) {
    let file_of = |player: &T| match &spec(player).who {
        Who::File(path) => Some((path.canonicalize().ok()?, path.clone())),
        _ => None,
    };
    let mut listed: Vec<(PathBuf, PathBuf)> = players.iter().filter_map(file_of).collect();
    listed.sort();
    listed.dedup();
    let given: HashMap<&Path, &Path> =
        listed.iter().map(|(real, given)| (&**real, &**given)).collect();
    let mut libraries = HashSet::new();
    for (_, entry) in &listed {
        let imports =
            script::companion_paths(entry).into_iter().flat_map(|path| path.canonicalize());
        let imports: Vec<PathBuf> = imports.filter(|real| given.contains_key(&**real)).collect();
        if imports.is_empty() || !script::is_entry(entry) {
            continue;
        }
        for real in imports {
            let are_rivals = class.contains(entry) && class.contains(given[&*real]);
            let (entry, import) = (entry.display(), given[&*real].display());
            if script::is_entry(&real) {
                if !are_rivals {
                    listener.warn(&format!("{entry} imports {import}, which is another entry"));
                }
            } else if !libraries.contains(&real) {
                listener.note(&format!("{import} is not an entry: {entry} imports it."));
                libraries.insert(real);
            }
        }
    }
    players.retain(|player| file_of(player).is_none_or(|(real, _)| !libraries.contains(&real)));
}

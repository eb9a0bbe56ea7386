//! Tells a class from one student's project, by the items at the top of a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use plylab_common::text::is_unpacked;
use plylab_script::is_java;

use super::archive::RefusedParts;
use super::code::{
    declares, holds_entry, imports, is_heuristic, is_misnamed_script, rates_positions,
};
use super::files::{ending, file_name, is_archive, is_document, is_script, is_zip, stem};
use super::names::{is_generic, is_handout_name};
use super::plain;

/// What IDEs and build tools put at the top of a project.
const PROJECT_ITEMS: [&str; 8] = [
    "build.gradle",
    "build.gradle.kts",
    "build.xml",
    "nbproject",
    "pom.xml",
    "pyproject.toml",
    "requirements.txt",
    "src",
];

pub struct FolderLayout<'a> {
    items: &'a [PathBuf],
    /// The items that hold an entry, or an attempt at one.
    pub holders: Vec<&'a Path>,
    pub is_project: bool,
}

impl<'a> FolderLayout<'a> {
    pub fn of(items: &'a [PathBuf], refusals: &RefusedParts) -> Self {
        let is_holder = |item: &&Path| refusals.within(item).is_some() || may_hold_entry(item);
        let mut holders: Vec<_> = items.iter().map(PathBuf::as_path).filter(is_holder).collect();
        let imported: HashSet<_> = holders.iter().flat_map(|holder| imports(holder)).collect();
        holders.retain(|&holder| !imported.contains(holder));
        let is_project = (items.iter())
            .any(|item| PROJECT_ITEMS.contains(&&*file_name(item)) || ending(item) == "iml");
        Self { items, holders, is_project }
    }

    /// The one folder or zip that everything of interest is in.
    pub fn wrapper(&self) -> Option<&'a Path> {
        let only = match (self.items, &self.holders[..]) {
            ([only], _) => only.as_path(),
            (_, &[only]) => only,
            _ => return None,
        };
        let can_be_opened = (only.is_dir() || is_zip(only)) && !only.is_symlink();
        (can_be_opened && !self.is_project).then_some(only)
    }

    pub fn is_class(&self) -> bool {
        let is_loose_code = |holder: &Path| holder.is_file() && !is_archive(holder);
        // A project's own files may have any names.
        let is_project_code =
            |holder: &Path| self.is_project && is_loose_code(holder) && !is_heuristic(holder);
        let named = self.holders.iter().copied().filter(|holder| !is_project_code(holder));
        let folders = self.items.iter().map(PathBuf::as_path).filter(|item| item.is_dir());
        has_several_names(named)
            || !self.is_project && (has_several_names(folders) || self.is_users_class())
    }

    /// A folder that the user has filled is a class on less evidence than a zip is: two heuristics,
    /// or two folders with entries, under any names; or `ann.rhai` beside `bo.pdf`.
    fn is_users_class(&self) -> bool {
        if self.items.iter().any(|item| is_unpacked(item)) {
            return false;
        }
        let is_named = |holder: &&Path| !is_generic(&stem(holder)) && ending(holder) != "py";
        let has_classmate = || {
            let students = plain::submissions(self.items).students;
            let sent = students.iter().map(|student| student.sent[0].path.as_path());
            let is_work =
                |item: &&Path| item.is_dir() || is_document(item) || self.holders.contains(item);
            has_several_names(sent.filter(is_work))
        };
        let is_players_folder = |item: &&&Path| item.is_dir() && !is_handout_name(&stem(item));
        self.items.iter().filter(|item| is_heuristic(item)).count() > 1
            || self.holders.iter().filter(is_players_folder).count() > 1
            || self.holders.iter().any(is_named) && has_classmate()
    }
}

/// Whether the items have two or more names that could be students'.
fn has_several_names<'a>(items: impl Iterator<Item = &'a Path>) -> bool {
    let mut names = items.map(stem).filter(|name| !is_generic(name));
    names.next().is_some_and(|first| names.any(|other| other != first))
}

fn may_hold_entry(item: &Path) -> bool {
    if is_archive(item) || holds_entry(item) {
        return true;
    }
    match item {
        _ if item.is_dir() => false,
        // A helper class is in a file of its own name.
        _ if is_java(item) => {
            rates_positions(item)
                || !declares(item, &["class", "interface", "enum", "record"], &stem(item))
        }
        _ => is_script(item) || is_misnamed_script(item),
    }
}

//! A class that no course site has named: a file, a folder or an archive for each student.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::code::{holds_entry, imports, is_heuristic, is_misnamed_script};
use super::files::{ending, files_in, is_archive, is_document, is_script, stem};
use super::names::{is_generic, is_report_word, student_names};
use super::submission::{Sent, Submission, Submissions};

/// The endings of what an instructor keeps beside a class, such as a rubric and a roster.
const INSTRUCTORS_FILES: [&str; 4] = ["csv", "toml", "xls", "xlsx"];

/// What an item of the folder is.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Student,
    /// It has the stem of the student at this place, and so is one more thing that they sent.
    PartOf(usize),
    /// A course site's receipt, or a file with the stem of a student's script.
    Companion,
    /// A report, or a helper that is named after a student, or a file of the instructor's.
    Extra,
    /// It is imported, and is no student's own.
    Library,
}

pub fn submissions(items: &[PathBuf]) -> Submissions {
    let roles = roles(items);
    let naming: Vec<_> =
        (0..items.len()).filter(|&at| bears_on_names(&items[at], roles[at])).collect();
    let names = student_names(&naming.iter().map(|&at| items[at].as_path()).collect::<Vec<_>>());
    let mut students = BTreeMap::new();
    for (at, name) in naming.into_iter().zip(names).filter(|&(at, _)| roles[at] == Role::Student) {
        let sent = vec![Sent::as_it_is(&items[at])];
        students.insert(at, Submission { name, sent, ..Submission::default() });
    }
    let mut libraries = HashSet::new();
    for (item, role) in items.iter().zip(roles) {
        match role {
            Role::PartOf(owner) if let Some(student) = students.get_mut(&owner) => {
                student.sent.push(Sent::as_it_is(item));
            }
            Role::Library => drop(libraries.insert(item.clone())),
            _ => {}
        }
    }
    Submissions { students: students.into_values().collect(), libraries }
}

/// Whether an item is among those whose shared words are left out of the students' names.
fn bears_on_names(item: &Path, role: Role) -> bool {
    let scripts = || files_in(item).unwrap_or_default().iter().filter(|it| is_script(it)).count();
    match role {
        Role::Student => true,
        Role::PartOf(_) | Role::Companion => false,
        Role::Extra => item.is_file(),
        Role::Library => scripts() == 1,
    }
}

fn roles(items: &[PathBuf]) -> Vec<Role> {
    let imported = imported_items(items);
    let is_work = |item: &Path| {
        item.is_dir()
            || is_script(item)
            || is_archive(item)
            || holds_entry(item)
            || is_misnamed_script(item)
    };
    // Of the items with one stem, the first in this order stands for the student.
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_cached_key(|&at| {
        let item = &*items[at];
        (imported.contains(item), !item.is_dir(), !is_script(item), !is_work(item))
    });
    let (mut roles, mut students) = (vec![Role::Student; items.len()], Stems::default());
    for at in order {
        let (item, stem) = (&*items[at], stem(&items[at]));
        roles[at] = match students.0.get(&stem) {
            _ if imported.contains(item) && students.has_owner_of(&stem) => Role::Extra,
            None if imported.contains(item) => Role::Library,
            _ if is_script(item) => Role::Student,
            Some(&owner) if is_script(&items[owner]) => Role::Companion,
            Some(&owner) => Role::PartOf(owner),
            None if stem == "results" && !holds_entry(item) => Role::Extra,
            None if is_work(item) => Role::Student,
            None if ending(item) == "txt" && students.has_one_after(&stem) => Role::Companion,
            None if is_extra(item, &stem, &students) => Role::Extra,
            None => Role::Student,
        };
        if roles[at] == Role::Student {
            students.0.entry(stem).or_insert(at);
        }
    }
    roles
}

/// The items that an entry imports, or imports from, and that hold no entry themselves.
fn imported_items(items: &[PathBuf]) -> HashSet<&Path> {
    let entries = items.iter().filter(|item| item.is_file() && holds_entry(item));
    let (mut waiting, mut imported): (Vec<_>, HashSet<PathBuf>) =
        (entries.flat_map(|entry| imports(entry)).collect(), HashSet::new());
    while let Some(file) = waiting.pop() {
        if !imported.contains(&file) && !is_heuristic(&file) {
            waiting.extend(imports(&file));
            imported.extend(file.ancestors().map(Path::to_owned));
        }
    }
    let items = items.iter().map(PathBuf::as_path);
    items.filter(|&item| imported.contains(item) && !holds_entry(item)).collect()
}

/// Whether a file that holds no work is something other than a student's failed submission.
fn is_extra(file: &Path, stem: &str, students: &Stems) -> bool {
    if is_generic(stem) || INSTRUCTORS_FILES.contains(&&*ending(file)) {
        return true;
    }
    let Some((start, last_word)) = stem.rsplit_once(['_', '-', ' ']) else { return false };
    if is_report_word(last_word) {
        return students.0.contains_key(start) || students.has_one_after(start);
    }
    // `ann_lee.pdf` may be all that another Ann sent.
    !is_document(file) && students.0.contains_key(start)
}

/// The students' stems, each with its item's place.
#[derive(Default)]
struct Stems(BTreeMap<String, usize>);

impl Stems {
    /// Whether `stem` is a student's with more words after it.
    fn has_owner_of(&self, stem: &str) -> bool {
        let mut gaps = stem.match_indices(|c: char| !c.is_alphanumeric());
        gaps.any(|(at, _)| self.0.contains_key(&stem[..at]))
    }

    /// Whether a student's stem is `start` with more words after it.
    fn has_one_after(&self, start: &str) -> bool {
        let start = format!("{start}_");
        self.0.range(start.clone()..).next().is_some_and(|(stem, _)| stem.starts_with(&start))
    }
}

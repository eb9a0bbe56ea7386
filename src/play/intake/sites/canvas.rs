//! Canvas's "Download Submissions", as its `lib/content_zipper.rb` names the files.
//!
//! A file is `NAME[_LATE]_USER_UPLOAD_FILE`, where `USER` and `UPLOAD` are numbers, and `NAME` is
//! the sortable name in lower case, without spaces or punctuation. Under anonymous grading there is
//! no `NAME`, and `USER` is `anon_` and a code. Text and links have `text.html` or `link.html` in
//! place of `UPLOAD_FILE`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use crate::intake::code::text_of;
use crate::intake::files::{ending, is_script};
use crate::intake::submission::{Sent, Submission};

/// What follows the `-` of a name that has been uploaded many times.
const UUID_LENGTH: usize = 36;

pub struct Upload<'a> {
    path: &'a Path,
    name: String,
    user: &'a str,
    is_late: bool,
    /// A later upload has a higher one.
    number: Option<u64>,
    file: String,
}

impl<'a> Upload<'a> {
    pub fn parse(path: &'a Path, file_name: &'a str) -> Option<Self> {
        let parts: Vec<&str> = file_name.split('_').collect();
        (1..parts.len()).find_map(|at| Self::with_user_at(path, &parts, at))
    }

    fn with_user_at(path: &'a Path, parts: &[&'a str], at: usize) -> Option<Self> {
        let (number, file) = match &parts[at + 1..] {
            [typed @ ("text.html" | "link.html")] => (None, (*typed).to_owned()),
            [number, file @ ..] if !file.is_empty() => (Some(id(number)?), file.join("_")),
            _ => return None,
        };
        let is_late = |word: &str| word.eq_ignore_ascii_case("late");
        let is_sortable =
            |word: &&str| !word.contains(|c: char| c.is_uppercase() || " .".contains(c));
        let (name, is_late) = match &parts[..at] {
            ["anon"] => ("anon".to_owned(), false),
            [late, "anon"] if is_late(late) => ("anon".to_owned(), true),
            _ if id(parts[at]).is_none() => return None,
            [name @ .., late] if is_late(late) && !name.is_empty() => (name.join("_"), true),
            name if name.iter().all(is_sortable) => (name.join("_"), false),
            _ => return None,
        };
        Some(Self { path, name, user: parts[at], is_late, number, file })
    }
}

fn id(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with(['0', '+']))
}

/// Whether the numbers behave as ids do. Those in `ann_2026_11_a.java` and `bo_2026_11_b.java`, or
/// in `hw_2026_11_ann.java` and `hw_2026_11_bo.java`, do not.
pub fn are_consistent(uploads: &[Upload<'_>]) -> bool {
    let mut names = HashMap::new();
    let has_one_name_each =
        uploads.iter().all(|it| *names.entry(it.user).or_insert(&it.name) == &it.name);
    let has_several_names = uploads.iter().any(|it| it.name != uploads[0].name);
    let mut numbers = HashSet::new();
    has_one_name_each
        && (has_several_names
            || uploads.iter().flat_map(|it| it.number).all(|it| numbers.insert(it)))
}

pub fn submissions(uploads: Vec<Upload<'_>>) -> Vec<Submission> {
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for upload in uploads {
        students.entry((upload.name.clone(), upload.user)).or_default().push(upload);
    }
    students.into_iter().map(|((name, user), uploads)| submission(name, user, uploads)).collect()
}

/// One download has only the latest attempt, but a later one may have been unpacked over it.
fn submission(name: String, user: &str, mut uploads: Vec<Upload<'_>>) -> Submission {
    uploads.sort_by_key(|upload| (upload.is_late, upload.number));
    let is_late = uploads.iter().any(|upload| upload.is_late);
    let code = uploads.iter().filter(|it| is_script(it.path) || ending(it.path) == "py");
    let code: String = code.map(|upload| text_of(upload.path)).collect();
    let (mut sent, mut other_attempts, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for upload in uploads.into_iter().rev() {
        let own_name = own_name(&upload.file, &code);
        if upload.is_late == is_late && seen.insert(own_name.clone()) {
            sent.push(Sent::renamed(upload.path, &own_name));
        } else {
            other_attempts.push(upload.file);
        }
    }
    sent.reverse();
    other_attempts.reverse();
    let (id, is_late) = (Some(user.into()), Some(is_late));
    Submission { name, id, is_late, other_attempts, sent, submitted: None }
}

/// Canvas turns a second upload of `tables.rhai` into `tables-1.rhai`, which no import would find.
/// The ending is the student's own if their `code` quotes it.
fn own_name(file: &str, code: &str) -> String {
    let (stem, endings) = file.split_at(file.find('.').unwrap_or(file.len()));
    let is_quoted = ['"', '\''].iter().any(|quote| code.contains(&format!("{quote}{stem}")));
    let is_added = |suffix: &str| {
        let is_uuid = suffix.len() == UUID_LENGTH
            && suffix.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        is_uuid || suffix.len() <= 2 && id(suffix).is_some()
    };
    let gap = stem.match_indices('-').find(|&(at, _)| at > 0 && is_added(&stem[at + 1..]));
    match gap {
        Some((at, _)) if !is_quoted => format!("{}{endings}", &stem[..at]),
        _ => file.into(),
    }
}

//! Blackboard's "Assignment File Download".
//!
//! A file is `ASSIGNMENT_USER_attempt_TIME_FILE`. Each attempt also has a receipt,
//! `ASSIGNMENT_USER_attempt_TIME.txt`, which gives the student's name and the files' own names.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::intake::code::text_of;
use crate::intake::files::{composed, file_name};
use crate::intake::submission::{Sent, Submission};

const TIME_SHAPE: &str = "0000-00-00-00-00-00";

pub struct Upload<'a> {
    path: &'a Path,
    /// `ASSIGNMENT_USER`. Either part may have underscores of its own.
    owner: &'a str,
    time: &'a str,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

impl<'a> Upload<'a> {
    pub fn parse(path: &'a Path, file_name: &'a str) -> Option<Self> {
        file_name.match_indices("_attempt_").find_map(|(at, word)| {
            let (time, rest) = file_name[at + word.len()..].split_at_checked(TIME_SHAPE.len())?;
            let file = (rest != ".txt").then(|| rest.strip_prefix('_').unwrap_or(""));
            let is_time = time.replace(|c: char| c.is_ascii_digit(), "0") == TIME_SHAPE;
            is_time.then_some(Self { path, owner: &file_name[..at], time, file })
        })
    }
}

/// Its labels are in the site's language, so only their places are relied on.
#[derive(Default)]
struct Receipt {
    name: Option<String>,
    user: Option<String>,
    /// By each file's name in the export.
    own_names: HashMap<String, String>,
}

impl Receipt {
    fn read(path: &Path) -> Self {
        let text = composed(&text_of(path));
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        let values: Vec<_> =
            lines.map(|it| it.split_once(':').map_or("", |it| it.1.trim())).collect();
        // The first line is `Name: Ann Example (aexample)`.
        let first = values.first().copied().unwrap_or_default();
        let (name, user) = match first.strip_suffix(')').and_then(|it| it.rsplit_once('(')) {
            Some((name, user)) => (name.trim_end(), Some(user.to_owned())),
            None => (first, None),
        };
        // `Filename:` follows each `Original filename:`.
        let pairs = values.windows(2).filter(|it| !it[0].is_empty() && it[1].contains("_attempt_"));
        let own_names = pairs.map(|pair| (pair[1].into(), pair[0].into())).collect();
        Self { name: (!name.is_empty()).then(|| name.into()), user, own_names }
    }
}

pub fn submissions(uploads: Vec<Upload<'_>>) -> Vec<Submission> {
    let receipts = uploads.iter().filter(|upload| upload.file.is_none());
    let receipts: BTreeMap<_, _> =
        receipts.map(|it| ((it.owner, it.time), Receipt::read(it.path))).collect();
    let assignment = assignment(&uploads, &receipts);
    let mut students = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for upload in &uploads {
        students.entry(upload.owner).or_default().entry(upload.time).or_default().push(upload);
    }
    let submission = |(owner, mut attempts): (&str, BTreeMap<&str, Vec<&Upload<'_>>>)| {
        let receipt = |time| receipts.get(&(owner, time));
        let name = attempts.keys().rev().find_map(|&time| receipt(time)?.name.clone());
        let user = attempts.keys().find_map(|&time| receipt(time)?.user.clone());
        let user = user.filter(|user| owner.ends_with(user));
        let user = user.unwrap_or_else(|| owner.strip_prefix(assignment).unwrap_or(owner).into());
        let (time, latest) = attempts.pop_last()?;
        Some(Submission {
            name: name.unwrap_or_else(|| user.clone()),
            id: Some(user),
            is_late: None,
            submitted: Some(readable(time)),
            other_attempts: attempts.into_keys().map(readable).collect(),
            sent: sent(&latest, receipt(time)),
        })
    };
    students.into_iter().filter_map(submission).collect()
}

/// `ASSIGNMENT_`, as a receipt shows it, or else the words that all the names start with.
fn assignment<'a>(
    uploads: &[Upload<'a>],
    receipts: &BTreeMap<(&'a str, &'a str), Receipt>,
) -> &'a str {
    let shown = receipts.iter().find_map(|(&(owner, _), it)| owner.strip_suffix(it.user.as_ref()?));
    let first = uploads[0].owner;
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let shared = || starts.find(|start| uploads.iter().all(|it| it.owner.starts_with(start)));
    shown.or_else(shared).unwrap_or_default()
}

/// An attempt with no file has its receipt, which holds any text that was typed into the site.
fn sent(attempt: &[&Upload<'_>], receipt: Option<&Receipt>) -> Vec<Sent> {
    let file = |upload: &&Upload<'_>| {
        let listed = receipt.and_then(|it| it.own_names.get(&composed(&file_name(upload.path))));
        Some(Sent::renamed(upload.path, listed.map_or(upload.file?, String::as_str)))
    };
    let files: Vec<_> = attempt.iter().filter(|it| it.file.is_some()).filter_map(file).collect();
    if files.is_empty() { vec![Sent::renamed(attempt[0].path, "receipt.txt")] } else { files }
}

/// `2026-11-03 14:05:09`.
fn readable(time: &str) -> String {
    format!("{} {}", &time[..10], time[11..].replace('-', ":"))
}

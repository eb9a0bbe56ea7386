//! Moodle's "Download all submissions", as its `mod/assign/classes/downloader.php` names the files.
//!
//! Each student has a folder `NAME_ID_assignsubmission_file`, which older versions end with `_`.
//! Without folders, the file's own name follows that `_`. Text typed into the site has `onlinetext`
//! in place of `file`. `NAME` may be a group's, or `Participant` under blind marking.

use std::collections::BTreeMap;
use std::path::Path;

use crate::intake::submission::{Sent, Submission};

pub struct Upload<'a> {
    name: &'a str,
    /// Only the default group has none.
    id: Option<&'a str>,
    sent: Sent,
}

impl<'a> Upload<'a> {
    pub fn parse(path: &Path, file_name: &'a str) -> Option<Self> {
        let (owner, rest) = file_name.split_once("_assignsubmission_")?;
        let own_name = rest.split_once('_').map_or("", |(_plugin, own_name)| own_name);
        let owner = owner.trim_end_matches('_');
        let (name, id) = match owner.rsplit_once('_') {
            Some((name, id)) if id.parse::<u64>().is_ok() => (name, Some(id)),
            _ => (owner, None),
        };
        Some(Self { name: name.trim(), id, sent: Sent::renamed(path, own_name) })
    }
}

pub fn submissions(uploads: Vec<Upload<'_>>) -> Vec<Submission> {
    let mut students = BTreeMap::<_, Vec<Sent>>::new();
    for Upload { name, id, sent } in uploads {
        students.entry((name, id)).or_default().push(sent);
    }
    let submission = |((name, id), sent): ((&str, Option<&str>), _)| Submission {
        name: name.into(),
        id: id.map(Into::into),
        sent,
        ..Submission::default()
    };
    students.into_iter().map(submission).collect()
}

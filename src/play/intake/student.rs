//! What taking in a class gives.

use std::path::PathBuf;

use super::sites::Site;
use crate::Who;

#[derive(Clone, Debug)]
pub struct ClassSubmissions {
    /// The site whose names its files have, if any.
    pub site: Option<Site>,
    /// In the order of their files' names.
    pub students: Vec<Student>,
    /// Whether it is a site's export or a class's zip, which the instructor has not picked over.
    pub is_export: bool,
    /// The user's own files that were unpacked or copied.
    pub inputs: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Student {
    /// As fully as the export gives it.
    pub name: String,
    /// The name in the results, which no other student has.
    pub player: String,
    /// The course site's.
    pub id: Option<String>,
    /// `None` where the export does not say.
    pub is_late: Option<bool>,
    /// When the attempt that counts was made, such as `2026-11-03 14:05:09`.
    pub submitted: Option<String>,
    /// The attempts that do not count, oldest first.
    pub other_attempts: Vec<String>,
    /// The error is written for this student. It names no other, and no temporary path.
    pub entry: Result<Entry, String>,
    /// The files and folders of the attempt that counts. There is at least one.
    pub(crate) sent: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub who: Who,
    /// Where it is in the submission, such as `project.zip/src/EvaluatePosition.java`.
    pub file: String,
    /// The other heuristics and bots in the submission.
    pub passed_over: Vec<String>,
    /// Why an archive beside it was not opened, for each such archive.
    pub unopened: Vec<String>,
}

impl Student {
    /// The player to load. Without an entry, it fails to load, with the reason.
    pub fn who(&self) -> Who {
        match &self.entry {
            Ok(entry) => entry.who.clone(),
            Err(why) => Who::NoEntry { sent: self.sent[0].clone(), why: why.clone() },
        }
    }

    /// What was sent and does not count.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.other_attempts.is_empty() {
            let others = self.other_attempts.join(", ");
            notes.push(format!("the latest attempt counts; earlier: {others}"));
        }
        if let Ok(Entry { file, passed_over, unopened, .. }) = &self.entry {
            if !passed_over.is_empty() {
                notes.push(format!("{file} is the entry, and not {}", passed_over.join(", ")));
            }
            notes.extend(unopened.iter().map(|why| format!("{file} is the entry, since {why}")));
        }
        notes
    }
}

//! Chooses the entry among the heuristics and bots in one submission.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use plylab_script::{Library, is_java};

use super::code::{declares, imports, text_of};
use super::files::{file_name, is_script, stem};
use super::handouts::{is_example, is_starter};
use super::names::is_handout_name;
use crate::Who;

/// Where builds copy sources to, and where tests are.
const SIDE_FOLDERS: [&str; 8] =
    ["bin", "build", "classes", "dist", "out", "target", "test", "tests"];
/// The files that a reason names.
const MOST_LISTED: usize = 5;

/// A file or a project that could be the entry.
#[derive(Clone)]
pub struct CandidateEntry {
    pub who: Who,
    pub path: PathBuf,
    /// Where it is in the submission, with `/` between the parts.
    pub name: String,
}

impl CandidateEntry {
    /// Whether it is something that was handed out, and not changed.
    pub fn is_untouched(&self, library: Library) -> bool {
        is_starter(&self.path, library) || is_example(&self.path, library)
    }

    fn has_handout_name(&self) -> bool {
        self.name.split('/').any(|part| is_handout_name(part.split('.').next().unwrap_or(part)))
    }

    fn is_aside(&self) -> bool {
        let stem = stem(&self.path);
        self.name.split('/').any(|part| SIDE_FOLDERS.contains(&part))
            || stem.starts_with("test_")
            || stem.ends_with("_test")
    }

    /// A Java heuristic needs its class, and a Python bot does more than import `move`.
    fn is_complete(&self) -> bool {
        match self.who {
            Who::Python { .. } => text_of(&self.path).contains("def move"),
            Who::File(_) if is_java(&self.path) => {
                declares(&self.path, &["class"], "EvaluatePosition")
            }
            _ => true,
        }
    }
}

/// The entry, and the names of the candidates that differ from it. There must be a candidate.
pub fn choose(
    candidates: &[CandidateEntry],
    library: Library,
) -> Result<(CandidateEntry, Vec<String>)> {
    let mut different: Vec<&CandidateEntry> = candidates.iter().collect();
    // Of a file and its copies, the one that a build did not make is kept.
    different.sort_by_key(|candidate| candidate.is_aside());
    let mut texts = HashSet::new();
    different.retain(|it| matches!(it.who, Who::Java(_)) || texts.insert(text_of(&it.path)));

    let mut left = different.clone();
    let is_plain_handout = |it: &CandidateEntry| {
        is_starter(&it.path, library) || it.has_handout_name() && is_example(&it.path, library)
    };
    prefer(&mut left, |it| !is_plain_handout(it));
    prefer(&mut left, |it| is_script(&it.path) && it.who.is_script());
    prefer(&mut left, |it| !is_example(&it.path, library));
    prefer(&mut left, |it| !it.is_aside());
    prefer(&mut left, |it| !it.has_handout_name());
    prefer(&mut left, |it| file_name(&it.path) == "bot.py");
    prefer(&mut left, CandidateEntry::is_complete);
    if left.len() > 1 {
        let imported: HashSet<_> = left.iter().flat_map(|it| imports(&it.path)).collect();
        prefer(&mut left, |it| !imported.contains(&it.path));
    }

    let [chosen] = left[..] else {
        let what = if left[0].who.is_script() { "heuristics" } else { "bots" };
        let names = listing(left.iter().map(|it| it.name.as_str()));
        bail!("the submission has {} {what}, and one is needed: {names}", left.len());
    };
    let others = different.iter().filter(|other| other.path != chosen.path);
    Ok((chosen.clone(), others.map(|other| other.name.clone()).collect()))
}

/// Keeps the candidates that pass, unless none does.
fn prefer(candidates: &mut Vec<&CandidateEntry>, passes: impl Fn(&CandidateEntry) -> bool) {
    if candidates.len() > 1 {
        let passed: Vec<_> = candidates.iter().copied().filter(|it| passes(it)).collect();
        if !passed.is_empty() {
            *candidates = passed;
        }
    }
}

/// The first few names.
pub fn listing<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.take(MOST_LISTED + 1).collect();
    if let Some(one_too_many) = names.get_mut(MOST_LISTED) {
        *one_too_many = "…";
    }
    names.join(", ")
}

/// `below`, after the name of the archive that it is in, if there is one.
pub fn name_within(archive: Option<&str>, below: &Path) -> String {
    let parts = below.iter().map(|part| part.to_string_lossy());
    archive.map(Into::into).into_iter().chain(parts).collect::<Vec<_>>().join("/")
}

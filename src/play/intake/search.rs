//! Looks through one student's submission for the entry, opening its archives as far as it must.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use plylab_common::limits;
use plylab_script::{Library, is_weights};

use super::archive::{Allowance, Archive, reason};
use super::choice::{CandidateEntry, choose, listing, name_within};
use super::code::{
    declares, is_heuristic, is_java_bot, is_misnamed_script, rates_positions, text_of,
};
use super::files::{ending, file_name, files_in, is_archive, is_script, is_zip};
use super::student::Entry;
use crate::Who;
use crate::bots::defines_move;

/// A file of the submission.
#[derive(Clone)]
struct Found {
    path: PathBuf,
    /// Where it is in the submission, with `/` between the parts.
    name: String,
}

impl Found {
    fn played_as(&self, who: Who) -> CandidateEntry {
        CandidateEntry { who, path: self.path.clone(), name: self.name.clone() }
    }

    fn as_script(&self) -> CandidateEntry {
        self.played_as(Who::File(self.path.clone()))
    }
}

#[derive(Default)]
struct Search {
    files: Vec<Found>,
    candidates: Vec<CandidateEntry>,
    /// The archives that are still to be opened.
    archives: Vec<Found>,
    /// Why each of the others could not be.
    unopened: Vec<String>,
}

/// `sent` are the student's files and folders. `place_for` makes a folder to unpack an archive into.
pub fn find_entry(
    sent: &[PathBuf],
    library: Library,
    mut place_for: impl FnMut(&Path) -> Result<PathBuf>,
) -> Result<Entry> {
    let (mut search, mut allowance) = (Search::default(), Allowance::for_submission());
    sent.iter().try_for_each(|place| search.look_in(place, None))?;
    for nesting in 1.. {
        let archives = std::mem::take(&mut search.archives);
        if archives.is_empty() || search.candidates.iter().any(|it| !it.is_untouched(library)) {
            break;
        }
        for archive in archives {
            let opened = open(&archive, nesting).and_then(|opened| {
                let place = place_for(&archive.path)?;
                opened.unpack(&place, &mut allowance)?;
                search.look_in(&place, Some(&archive.name))
            });
            search.unopened.extend(opened.err().map(reason).transpose()?);
        }
    }
    if search.candidates.is_empty() {
        search.candidates.push(search.last_resort()?);
    }
    let (CandidateEntry { who, name, .. }, passed_over) = choose(&search.candidates, library)?;
    Ok(Entry { who, file: name, passed_over, unopened: search.unopened })
}

fn open(Found { path, name }: &Found, nesting: usize) -> Result<Archive> {
    let most = limits::ARCHIVE_NESTING;
    ensure!(
        is_zip(path),
        "{name} is a .{} archive, which cannot be opened; send a .zip",
        ending(path)
    );
    ensure!(!path.is_symlink(), "{name} is a link; send the file itself");
    ensure!(
        nesting <= most,
        "{name} is nested too deep: the limit is {most} zips, one inside another"
    );
    Archive::open(path, name)
}

impl Search {
    /// `place` is a file or a folder, and `archive` names what it was unpacked from.
    fn look_in(&mut self, place: &Path, archive: Option<&str>) -> Result<()> {
        let (paths, project) = (files_in(place)?, place.is_dir().then_some(place));
        let folder = project.or(place.parent()).unwrap_or(place);
        for path in &paths {
            let name = name_within(archive, path.strip_prefix(folder).unwrap_or(path));
            let found = Found { path: path.clone(), name };
            if is_heuristic(path) {
                self.candidates.push(found.as_script());
            } else if defines_move(path) {
                let (file, project) = (path.clone(), project.map(Into::into));
                self.candidates.push(found.played_as(Who::Python { file, project }));
            } else if is_archive(path) {
                self.archives.push(found.clone());
            }
            self.files.push(found);
        }
        if is_java_bot(place, &paths) {
            let name = archive.map_or_else(|| file_name(place), Into::into);
            self.candidates.push(CandidateEntry {
                who: Who::Java(place.into()),
                path: place.into(),
                name,
            });
        }
        Ok(())
    }

    /// With no heuristic or bot, the file that was meant as one, so that its own error is shown.
    fn last_resort(&self) -> Result<CandidateEntry> {
        if let Some(why) = self.unopened.first() {
            bail!("{why}");
        }
        let only = |is_wanted: fn(&Path) -> bool| {
            let mut wanted = self.files.iter().filter(|file| is_wanted(&file.path));
            wanted.next().filter(|_| wanted.next().is_none())
        };
        // The course's own class has a `ratePosition` too, for the student's to override.
        let rating = self.files.iter().filter(|file| rates_positions(&file.path));
        let rating = rating.min_by_key(|file| !text_of(&file.path).contains("extends"));
        let meant = rating
            .or_else(|| {
                only(|file| is_script(file) && declares(file, &["class"], "EvaluatePosition"))
            })
            .or_else(|| only(is_script))
            .or_else(|| only(is_misnamed_script));
        match meant {
            Some(file) => Ok(file.as_script()),
            None => bail!(self.why_nothing_plays()),
        }
    }

    fn why_nothing_plays(&self) -> String {
        let files = self.files.iter().filter(|file| !is_zip(&file.path));
        let mut files: Vec<_> = files.collect();
        if files.is_empty() {
            return "the submission is empty".into();
        }
        let has = |wanted: &str| files.iter().any(|file| ending(&file.path) == wanted);
        let advice = match () {
            () if has("py") => "a Python bot is a .py file with `def move(board, seconds)`",
            () if has("ipynb") => "a notebook cannot play, so send its `move` in a .py file",
            () if has("java") => {
                "Java needs an `int evaluatePosition`, or a class that implements `referee.Player`"
            }
            () if has("class") || has("jar") => "a Java heuristic needs its .java file",
            () if files.iter().all(|file| is_weights(&file.path)) => {
                "weights need the script of the same name"
            }
            () => "send a .rhai or .java file with an `evaluatePosition`, or a bot",
        };
        // Code says more of what went wrong than a project's other files do.
        files.sort_by_key(|file| !is_script(&file.path) && ending(&file.path) != "py");
        let names = listing(files.iter().map(|file| file.name.as_str()));
        format!("the submission has no heuristic or bot, only {names}; {advice}")
    }
}

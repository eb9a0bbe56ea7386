//! `feedback/`: a page for each student of a graded folder.

mod cache;
mod examiner;
mod submission;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use cache::FeedbackCache;
use examiner::EntryExaminer;
use plylab_common::text::counted;
use plylab_experiment::grading::{Marks, StudentMarks};
use plylab_experiment::record::{FEEDBACK_FOLDER, Grading, Record};
use plylab_experiment::{Outlook, Outputs, Runner};
use plylab_report::feedback::{OwnGames, page_stems};
use plylab_report::{StudentPages, Summary};
use rayon::prelude::*;
use submission::GradedEntry;

use super::{Event, Lab, Played, Stopped};

/// Pages are made in parallel, and saved, so many at a time.
const BATCH_PAGES: usize = 200;

impl Lab<'_> {
    /// Writes the students' pages, if the results have marks. It takes long, so it is a job's last
    /// step.
    pub(super) fn with_feedback(&self, played: Played) -> Result<Played> {
        self.write_feedback(&played.summary).map(|()| played)
    }

    /// If the analysis is interrupted, every page is still written, with what has been found so far.
    fn write_feedback(&self, summary: &Summary) -> Result<()> {
        let (Some(marks), Some(grading)) = (&summary.marks, summary.manifest.grading()) else {
            return Ok(());
        };
        let record = Record { folder: summary.folder.clone(), manifest: summary.manifest.clone() };
        let games = OwnGames::read(&record, marks.opponents.len())?;
        let no_games = OwnGames::default();
        let games_of = |row: &StudentMarks| {
            row.student.player().map_or(&no_games, |player| &games[player - marks.opponents.len()])
        };
        let submissions: Vec<_> = marks
            .rows
            .iter()
            .map(|row| GradedEntry::new(&record, marks, row, games_of(row)))
            .collect();
        let (runner, cache) = (self.runner()?, FeedbackCache::in_folder(&record.folder));
        let examined = match grading.skips_analysis {
            true => Ok(()),
            false => self.examine_all(&record, &submissions, &cache, &runner),
        };
        runner.install(|| self.write_pages(&record, (grading, marks), &submissions, &cache))?;
        if examined.as_ref().is_err_and(|error| error.is::<Stopped>()) {
            self.listener.note(
                "Interrupted. The marks and every student's page are written, but some pages lack \
                 their analysis. The same command adds it.",
            );
        }
        examined
    }

    /// Examines the entries that the cache lacks.
    fn examine_all(
        &self,
        record: &Record,
        submissions: &[GradedEntry<'_>],
        cache: &FeedbackCache,
        runner: &Runner,
    ) -> Result<()> {
        let playing = || submissions.iter().filter(|it| it.player.is_some());
        cache.keep_only(playing().map(|submission| submission.key))?;
        let wanted: Vec<_> = playing().filter(|it| cache.get(it.key).is_none()).collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let games = wanted.iter().map(|submission| submission.losses.len() as u64).sum();
        let (entries, losses) =
            (counted(wanted.len() as u64, "entry"), counted(games, "lost game"));
        self.listener
            .note(&format!("For the feedback, checking {entries} and analysing {losses}."));
        let examiner = EntryExaminer::new(self, record, (games > 0).then_some(runner))?;
        self.listener.hear(Event::Began { games, outlook: Outlook::Unknown });
        let examine = |it: &GradedEntry<'_>| {
            examiner.examine(it)?.map_or(Ok(()), |found| cache.put(it.key, &found))
        };
        let examined = runner.install(|| wanted.into_iter().par_bridge().try_for_each(examine));
        self.listener.hear(Event::Ended);
        examined
    }

    fn write_pages(
        &self,
        record: &Record,
        (grading, marks): (&Grading, &Marks),
        submissions: &[GradedEntry<'_>],
        cache: &FeedbackCache,
    ) -> Result<()> {
        let outputs = Outputs { folder: &record.folder, listener: self.listener };
        let stems = page_stems(&grading.students).into_iter();
        let names: Vec<OsString> = stems.map(|stem| format!("{stem}.html").into()).collect();
        remove_stale_pages(outputs, &names.iter().collect())?;
        let pages = StudentPages::new(&record.manifest, marks)?;
        let page = |(name, submission): (&OsString, &GradedEntry<'_>)| {
            let found = cache.get(submission.key).filter(|_| !grading.skips_analysis);
            let html = pages.render(submission.row, submission.games, found.unwrap_or_default())?;
            Ok((Path::new(FEEDBACK_FOLDER).join(name), html))
        };
        for (names, batch) in names.chunks(BATCH_PAGES).zip(submissions.chunks(BATCH_PAGES)) {
            outputs.save_all(names.par_iter().zip(batch).map(page).collect::<Result<Vec<_>>>()?)?;
        }
        Ok(())
    }
}

/// Removes the pages of those who are no longer in the class, unless somebody has edited them.
fn remove_stale_pages(outputs: Outputs<'_>, wanted: &HashSet<&OsString>) -> Result<()> {
    let folder = outputs.folder.join(FEEDBACK_FOLDER);
    fs_err::create_dir_all(&folder)?;
    for file in fs_err::read_dir(folder)? {
        let file = file?;
        let is_stale = file.file_type()?.is_file() && !wanted.contains(&file.file_name());
        if is_stale && outputs.is_unedited(file.path()) {
            fs_err::remove_file(file.path())?;
        }
    }
    Ok(())
}

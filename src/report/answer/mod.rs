//! What a job set out to find, worked out from its record. The page and the summary lead with it.
//!
//! A new job stores what its games do not show as a [`JobRecord`], and gets a file here and a line below.

mod ablation;
pub mod advice;
mod analysis;
mod closing;
mod content;
mod conversion;
mod grading;
mod telling;
mod training;
mod tuning;

use plylab_experiment::record::JobRecord;

pub use ablation::{TermWorth, terms, tripped_warning};
pub use analysis::answer as analysis_answer;
pub use content::{Answer, AnswerTable, Exhibit, Picture};
pub use telling::{command as repeating_command, exhibit as telling_exhibit};

use super::summary::Summary;

impl Summary {
    /// None for a plain match, whose answer is its standings.
    pub fn answers(&self) -> Vec<Answer> {
        self.job_answers().into_iter().chain(self.analysis_answer()).collect()
    }

    pub(super) fn analysis_answer(&self) -> Option<Answer> {
        self.analysis.as_ref().map(|found| analysis_answer(found, &self.folder))
    }

    /// Those that the games were played for.
    pub(super) fn job_answers(&self) -> Vec<Answer> {
        let of_job = match &self.manifest.job {
            Some(JobRecord::Tune(tuning)) => Some(tuning::answer(self, tuning)),
            Some(JobRecord::Train(training)) => Some(training::answer(self, training)),
            Some(JobRecord::Advise(found)) => Some(advice::answer(self, found)),
            Some(JobRecord::Grade(found)) => {
                return self
                    .marks
                    .iter()
                    .map(|marks| grading::answer(marks, found, self.method()))
                    .collect();
            }
            // It has no games, and so a report of its own.
            Some(JobRecord::Cost(_)) => None,
            // Any gauntlet against copies that lack a term is an ablation.
            Some(JobRecord::Ablate { .. }) | None => ablation::answer(self),
        };
        of_job.into_iter().chain(conversion::answer(self)).collect()
    }
}

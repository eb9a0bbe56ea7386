//! What the front ends share. A [`Lab`] takes a plain request, tells its progress to a [`Listener`],
//! and returns a plain result, or [`Stopped`] if it is interrupted. It never prints.
//!
//! The requests that work on a results folder are the [`jobs`].

mod anonymous;
mod archive;
mod bot_review;
mod check;
mod companions;
mod copies;
mod cost;
mod course;
mod dataset;
mod experiment;
mod feedback;
mod figures;
mod game;
mod history;
mod inspect;
pub mod jobs;
mod judge;
mod pipeline;
mod port;
mod search;
mod stack;
mod starter;
mod stored;
mod subject;
mod survey;
mod workspace;

use anyhow::Result;
use plylab_engine::search::Interrupt;
use plylab_experiment::Runner;
use plylab_play::Host;

pub use bot_review::BotReview;
pub use check::{Checked, Findings};
pub use cost::Measured;
pub use course::{Assignment, write_course};
pub use experiment::{ExperimentRun, Played};
pub use figures::{FigureFile, TreeTooLarge, ValuesFigure, no_tree};
pub use game::SingleGame;
pub use inspect::{PieceWorth, experiment_mistake};
pub use plylab_experiment::{Conditions, Event, Listener, Stopped};
pub use search::{ExactSearch, PositionSearch, Searched};
pub use stack::on_job_stack;
pub use starter::{
    JAVA_STARTER, starter_experiment, starter_script, write_starter, write_starter_bot,
};
pub use stored::{GameLine, StoredPly};
pub use workspace::{
    Deleted, Language, ListedFile, ListedRun, Listing, Restored, Saving, StoredVersion,
    VersionBook, VersionId, Workspace,
};

pub struct Lab<'a> {
    pub host: &'a Host,
    /// Games played at once; by default, one for each core.
    pub threads: Option<u16>,
    /// Stops the job, which keeps what it has finished.
    pub interrupt: Interrupt,
    pub listener: &'a dyn Listener,
}

impl Lab<'_> {
    fn runner(&self) -> Result<Runner> {
        Runner::new(self.threads, self.interrupt.clone())
    }

    fn warn_of(&self, warnings: impl IntoIterator<Item = String>) {
        warnings.into_iter().for_each(|warning| self.listener.warn(&warning));
    }
}

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: plylab_script::MeteredAllocator = plylab_script::MeteredAllocator;

//! Whole jobs, for every front end. Each takes a plain request, tells its progress to a
//! [`Listener`], and returns a plain result, or [`Stopped`] if it is interrupted. None prints.

mod ablate;
mod advise;
mod analyse;
mod archive;
mod check;
mod companions;
mod dataset;
mod experiment;
mod game;
mod history;
mod inspect;
mod judge;
mod pipeline;
mod port;
mod search;
mod starter;
mod stored;
mod subject;
mod train;
mod tune;
mod twins;
mod workspace;

pub use advise::Advise;
pub use analyse::{Analyse, Analysed};
use anyhow::Result;
pub use check::{Checked, Findings};
pub use experiment::{Experiment, Played};
pub use game::Game;
pub use inspect::{PieceWorth, experiment_mistake};
use plylab_engine::search::Interrupt;
use plylab_experiment::Runner;
pub use plylab_experiment::{Conditions, Event, Listener, Stopped};
use plylab_play::Host;
pub use search::{Search, Searched};
pub use starter::{starter_experiment, starter_script, write_starter};
pub use stored::{Line, StoredPly};
pub use train::{Trained, Training};
pub use tune::{Tuned, Tuning};
pub use workspace::{Language, ListedRun, Workspace};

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

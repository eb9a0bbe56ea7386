//! Experiments: from [`Settings`] to a [`Plan`], to games, to a results folder.

mod carry;
mod cost;
mod events;
mod folder;
mod forecast;
pub mod grading;
mod ledger;
mod merge;
mod openings;
mod plan;
mod queue;
pub mod record;
mod repeats;
mod run;
mod runner;
mod settings;
pub mod stats;
mod sync;

pub use carry::Reuse;
pub use cost::{CostOrder, CostStudy};
pub use events::{Event, Listener, Outlook, RunObserver, Stopped, WarningLog};
pub use folder::{Folder, Outputs};
pub use ledger::is_finished;
pub use merge::merge;
pub use openings::{OpeningSource, Openings, ballots};
pub use plan::Plan;
pub use repeats::{GamePath, Repeats, stable_hash};
pub use run::Run;
pub use runner::{Duel, Runner};
pub use settings::{
    Conditions, Place, Rubric, Settings, drop_libraries, expand_arguments, expand_folders,
    is_sweep, parse_games, parse_max_games, parse_sprt,
};
pub use stats::score;
pub use sync::locked;

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: plylab_script::MeteredAllocator = plylab_script::MeteredAllocator;

//! Experiments: from [`Settings`] to a [`Plan`], to games, to a results folder.

mod digest;
mod folder;
mod forecast;
mod ledger;
mod merge;
mod openings;
mod plan;
mod queue;
pub mod record;
mod run;
mod runner;
mod settings;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use digest::Digest;
pub use folder::{Folder, TUNING_FOLDER};
pub use forecast::Outlook;
pub use ledger::score;
pub use merge::merge;
pub use openings::{OpeningSource, Openings};
pub use plan::Plan;
pub use run::Run;
pub use runner::{Duel, Runner};
pub use settings::{Settings, expand_glob, parse_games, parse_sprt};

use crate::play::FinishedGame;

/// Is told how a run is going.
pub trait Listener: Sync {
    fn note(&self, text: &str);
    fn warn(&self, text: &str);
    /// Play begins, with `games` to go.
    fn began(&self, games: u64, outlook: Outlook);
    /// A game is on the disk. The names are the top player's and the bottom one's.
    fn played(&self, names: [&str; 2], game: &FinishedGame);
}

/// A panic on another thread ends the program anyway, so poison needs no handling.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

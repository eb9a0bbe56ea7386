//! Following long work, and stopping it.

use std::sync::{Mutex, PoisonError};

use plylab_engine::search::Interrupt;
use plylab_lab::{Event, Listener};

use crate::forfeits::FirstFailures;

/// Lets another thread stop a search or an experiment. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop(pub(super) Interrupt);

impl Stop {
    /// Asks the work to stop. It soon ends with an error that [`crate::Error::is_stopped`].
    pub fn raise(&self) {
        self.0.raise();
    }
}

/// News of an experiment that is being played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Such as that a run is being resumed, or why a player forfeits.
    Note(String),
    /// Something that may not be what was meant.
    Warning(String),
    /// Endgame tables are being built.
    Tables {
        /// How many of their bytes are done.
        done: u64,
        /// How many there are.
        bytes: u64,
    },
    /// Play has begun, or a game has been stored.
    Games {
        /// How many games this call has played.
        played: u64,
        /// The most that it has to play.
        total: u64,
    },
}

/// Turns a job's events into [`Progress`].
pub(super) struct Reporter<F> {
    tell: F,
    tally: Mutex<Tally>,
    failures: FirstFailures,
}

#[derive(Default)]
struct Tally {
    played: u64,
    total: u64,
}

impl<F> Reporter<F> {
    pub fn new(tell: F) -> Self {
        Self { tell, tally: Mutex::default(), failures: FirstFailures::default() }
    }
}

impl<F: Fn(Progress) + Sync> Listener for Reporter<F> {
    fn hear(&self, event: Event<'_>) {
        // It is held while the news is told, so that the counts arrive in order.
        let mut tally = self.tally.lock().unwrap_or_else(PoisonError::into_inner);
        let news = match event {
            Event::Note(text) => Progress::Note(text.into()),
            Event::Warning(text) => Progress::Warning(text.into()),
            Event::Building { done, bytes } => Progress::Tables { done, bytes },
            Event::Began { games, .. } => {
                (tally.played, tally.total) = (0, games);
                Progress::Games { played: 0, total: games }
            }
            Event::Played { names, game } => {
                if let Some(note) = self.failures.note(names, game) {
                    (self.tell)(Progress::Note(note));
                }
                tally.played += 1;
                Progress::Games { played: tally.played, total: tally.total }
            }
            _ => return,
        };
        (self.tell)(news);
    }
}

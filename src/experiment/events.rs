//! What a job tells of its progress.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::{Kept, counted};
use plylab_engine::endgames::BuildProgress;
use plylab_play::{FinishedGame, Observer, Unobserved};

use super::record::Record;

/// As JSON it is such as `{"event": "note", "data": "Resuming."}`.
#[derive(serde::Serialize)]
#[serde(tag = "event", content = "data", rename_all = "lowercase")]
pub enum Event<'a> {
    Note(&'a str),
    Warning(&'a str),
    /// Endgame tables are being built, and so many of their bytes are done. At the last, all are.
    Building {
        done: u64,
        bytes: u64,
    },
    /// Play begins, with `games` to go. From here on the job heeds its interrupt.
    Began {
        games: u64,
        outlook: Outlook,
    },
    /// A game is over and kept. The names are the top player's and the bottom one's.
    Played {
        names: [&'a str; 2],
        #[serde(skip)]
        game: &'a FinishedGame,
    },
    /// A game has been analysed.
    Analysed,
    /// A position has been searched, to measure what that costs.
    Searched,
    /// Play is over.
    Ended,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outlook {
    Takes(Duration),
    Unknown,
    /// The games are on show, or wait for a person.
    Watched,
    /// What is counted is searches, and not games. The last take far longer than the first.
    Searches,
}

pub trait Listener: Sync {
    fn hear(&self, event: Event<'_>);

    fn note(&self, text: &str) {
        self.hear(Event::Note(text));
    }

    fn warn(&self, text: &str) {
        self.hear(Event::Warning(text));
    }

    /// A warning that a [`WarningLog`] does not keep: it is about this machine, or the record
    /// states it in another way.
    fn warn_unrecorded(&self, text: &str) {
        self.warn(text);
    }

    /// Passes on news of endgame tables.
    fn tables(&self, news: BuildProgress) {
        match news {
            BuildProgress::Note(text) => self.note(&text),
            BuildProgress::Warning(text) => self.warn_unrecorded(&text),
            BuildProgress::Built { done, bytes } => self.hear(Event::Building { done, bytes }),
        }
    }

    /// Says where a file that was in the way has gone, if there was one.
    fn kept(&self, kept: Option<Kept>) {
        kept.iter().for_each(|kept| self.note(&kept.to_string()));
    }
}

/// Hears nothing.
impl Listener for () {
    fn hear(&self, _: Event<'_>) {}
}

/// Passes events on, and keeps the warnings for a run's record.
pub struct WarningLog<'a> {
    listener: &'a dyn Listener,
    warnings: Mutex<Vec<String>>,
    /// The warnings after so many are only kept.
    most_passed_on: usize,
}

impl<'a> WarningLog<'a> {
    pub fn new(listener: &'a dyn Listener) -> Self {
        Self { listener, warnings: Mutex::default(), most_passed_on: usize::MAX }
    }

    /// For a class, whose warnings would fill many screens.
    pub fn brief(listener: &'a dyn Listener) -> Self {
        Self { most_passed_on: 5, ..Self::new(listener) }
    }

    /// Each different warning, in the order given, within the record's limits.
    pub fn into_warnings(self) -> Vec<String> {
        let mut warnings = self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        let held_back = warnings.len().saturating_sub(self.most_passed_on) as u64;
        if held_back > 0 {
            let more = counted(held_back, "more warning");
            self.listener.note(&format!("The report will have {more}."));
        }
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        let unlisted = warnings.len().saturating_sub(limits::RECORDED_WARNINGS);
        warnings.truncate(limits::RECORDED_WARNINGS);
        warnings
            .extend((unlisted > 0).then(|| format!("and {unlisted} more, which were not kept")));
        warnings
    }
}

impl Listener for WarningLog<'_> {
    fn hear(&self, event: Event<'_>) {
        if let Event::Warning(text) = event {
            let kept = text.chars().take(limits::RECORDED_WARNING_CHARS).collect();
            let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
            warnings.push(kept);
            if warnings.len() > self.most_passed_on {
                return;
            }
        }
        self.listener.hear(event);
    }

    fn warn_unrecorded(&self, text: &str) {
        self.listener.warn_unrecorded(text);
    }
}

/// Follows a run's games, one at a time.
pub trait RunObserver: Observer {
    /// Comes before any game. If the run is resumed, the record has games already.
    fn began(&mut self, _record: &Record) -> Result<()> {
        Ok(())
    }
    /// The number in `games.csv` of the game that is about to start.
    fn next_game(&mut self, _number: u64) {}
}

impl RunObserver for Unobserved {}

/// The error of a job that was interrupted. It has already said what it kept.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Stopped;

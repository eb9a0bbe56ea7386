//! What the command and the library say of forfeits while a run goes on.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use plylab_play::FinishedGame;

/// Tells of each player's first failure. The rest are usually the same, and are in the report.
#[derive(Default)]
pub struct FirstFailures(Mutex<HashSet<String>>);

impl FirstFailures {
    /// `names` are the top player's and the bottom one's.
    pub fn note(&self, names: [&str; 2], game: &FinishedGame) -> Option<String> {
        let (failure, winner) = (game.failure.as_ref()?, game.outcome.winner?);
        let name = names[winner.other().index()];
        let is_first = self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into());
        is_first.then(|| format!("{failure}\n{name} forfeits each game in which it fails."))
    }
}

//! What the command and the library say of forfeits while a run goes on.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use plylab_play::FinishedGame;

/// Tells of each player's first failure in a match of two. The rest are usually the same, and are
/// in the report. A class's would fill many screens, so they have only their line in the summary.
#[derive(Default)]
pub struct FirstFailures(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    players: HashSet<String>,
    failed: HashSet<String>,
}

impl FirstFailures {
    /// `names` are the top player's and the bottom one's.
    pub fn note(&self, names: [&str; 2], game: &FinishedGame) -> Option<String> {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if seen.players.len() <= 2 {
            seen.players.extend(names.map(String::from));
        }
        let (failure, winner) = (in_full(game)?, game.outcome.winner?);
        let name = names[winner.other().index()];
        let is_first = seen.players.len() <= 2 && seen.failed.insert(name.into());
        is_first.then(|| format!("{failure}\n{name} forfeits each game in which it fails."))
    }
}

/// A script's whole error, or what a bot printed before it failed.
fn in_full(game: &FinishedGame) -> Option<String> {
    let FinishedGame { failure, log, detail, .. } = game;
    match log.trim_end() {
        "" => failure.as_ref().map(ToString::to_string),
        log if log.ends_with(detail) => Some(log.into()),
        log => Some(format!("{log}\n{detail}")),
    }
}

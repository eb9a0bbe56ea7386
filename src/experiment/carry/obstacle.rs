//! Why earlier games did not carry over, and the sentences that say so.

use std::collections::{BTreeMap, BTreeSet};

use plylab_common::text::{counted, escape};

use crate::ledger::Ledger;
use crate::record::Manifest;

/// More players than this are counted rather than named.
const NAMED: usize = 3;

/// A number is a place among the new players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    Version,
    Seed,
    Rules,
    Openings,
    /// It is a person, or a program of which there is no digest.
    Unknown(usize),
    Code(usize),
    Settings(usize),
    Traced(usize),
    TimeLimit,
    /// A forfeit's error names a file by its old name, or has lost letters.
    Error,
    /// Only these two are overcome by `--keep`.
    Bot,
    Clock,
}

impl Obstacle {
    /// The same obstacle for all players, and the one whose it is.
    fn split(self) -> (Self, Option<usize>) {
        match self {
            Self::Unknown(player) => (Self::Unknown(0), Some(player)),
            Self::Code(player) => (Self::Code(0), Some(player)),
            Self::Settings(player) => (Self::Settings(0), Some(player)),
            Self::Traced(player) => (Self::Traced(0), Some(player)),
            other => (other, None),
        }
    }

    fn clause(self, names: &str) -> String {
        match self {
            Self::Version => "the version of plylab has changed".into(),
            Self::Seed => "the seed has changed".into(),
            Self::Rules => "the rules have changed".into(),
            Self::Openings => "the openings have changed".into(),
            Self::Unknown(_) => format!("plylab cannot check {names} for changes"),
            Self::Code(_) => format!("the files of {names} have changed"),
            Self::Settings(_) => format!("the settings of {names} have changed"),
            Self::Traced(_) => format!("a trace of {names} is to be written"),
            Self::TimeLimit => "a time limit has changed, and the result may depend on it".into(),
            Self::Error => "a forfeit's error may now read differently".into(),
            Self::Bot => "a bot need not play the same way twice".into(),
            Self::Clock => "a clock may have affected the play".into(),
        }
    }
}

/// The new games whose earlier versions were refused.
#[derive(Default)]
pub struct RefusedGames(Vec<(u64, Obstacle)>);

impl RefusedGames {
    pub fn add(&mut self, game: u64, obstacle: Obstacle) {
        self.0.push((game, obstacle));
    }

    /// Forgets the games that have come from other results since, or are no longer needed.
    pub fn retain_wanted(&mut self, ledger: &Ledger) {
        self.0.retain(|&(game, _)| ledger.wants(game));
    }

    /// Whether the user changed a player in each of these games.
    pub fn are_all_edits(&self) -> bool {
        self.0.iter().all(|(_, it)| matches!(it, Obstacle::Code(_) | Obstacle::Settings(_)))
    }

    /// One for each kind of obstacle. `can_keep` says whether the command has `--keep`.
    pub fn sentences(&self, manifest: &Manifest, can_keep: bool) -> Vec<String> {
        let mut kinds = BTreeMap::<Obstacle, (u64, BTreeSet<usize>)>::new();
        for (kind, player) in self.0.iter().map(|(_, obstacle)| obstacle.split()) {
            let (games, players) = kinds.entry(kind).or_default();
            *games += 1;
            players.extend(player);
        }
        let names = manifest.names();
        let sentence = |(kind, (games, players)): (Obstacle, (u64, BTreeSet<usize>))| {
            let names: Vec<_> = players.into_iter().map(|player| names[player]).collect();
            let is_optional = can_keep && matches!(kind, Obstacle::Bot | Obstacle::Clock);
            let hint = if is_optional { "; --keep carries such games over" } else { "" };
            let (games, why) = (counted(games, "game"), kind.clause(&listing(&names)));
            escape::line(&format!("Not carried over: {games}, since {why}{hint}.")).into()
        };
        kinds.into_iter().map(sentence).collect()
    }
}

fn listing(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => only.to_string(),
        [most @ .., last] if names.len() <= NAMED => format!("{} and {last}", most.join(", ")),
        _ => {
            let others = counted((names.len() - NAMED) as u64, "other");
            format!("{} and {others}", names[..NAMED].join(", "))
        }
    }
}

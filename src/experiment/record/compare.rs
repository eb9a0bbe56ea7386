//! Whether two manifests describe the same games.

use plylab_play::Who;

use super::{Manifest, PlayerRecord, ScriptCopy, Variant};

impl Manifest {
    /// The first thing that makes `other` a different experiment, as a phrase such as "the seed".
    ///
    /// The shard does not count. Nor does what cannot change a game: the title, where the files
    /// were, the backend.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let settings = [
            (!self.contents().asks_alike(other.contents()), "the job"),
            (self.version != other.version, "the program's version"),
            (self.names() != other.names(), "the list of players"),
            (self.seed != other.seed, "the seed"),
            (self.games != other.games, "the number of games"),
            (self.pairing != other.pairing, "the pairing"),
            (self.sprt != other.sprt, "the sequential test"),
            (self.sweep != other.sweep || self.variants.len() != other.variants.len(), "the sweep"),
        ];
        let mut variants = self.variants.iter().zip(&other.variants);
        let marks_alike = match (self.grading(), other.grading()) {
            (Some(ours), Some(its)) => ours.marks_alike(its),
            (ours, its) => ours.is_none() && its.is_none(),
        };
        first_of(settings)
            .or_else(|| variants.find_map(|(ours, its)| ours.difference(its)))
            .or_else(|| first_of([(!marks_alike, "the rubric or the roster")]))
    }

    /// Whether playing it again would give the same games.
    pub fn is_reproducible(&self) -> bool {
        self.players().all(|player| player.fingerprint.is_some())
    }
}

impl Variant {
    fn difference(&self, other: &Self) -> Option<String> {
        let [ours, its] = [&self.openings, &other.openings].map(|list| (list.count, &list.sha256));
        first_of([(self.rules != other.rules, "the game"), (ours != its, "the list of openings")])
            .or_else(|| self.players.iter().zip(&other.players).find_map(|(a, b)| a.difference(b)))
    }
}

impl PlayerRecord {
    /// Who it is, if it is part of plylab and no script.
    pub fn built_in(&self) -> Option<Who> {
        let is_it = |who: &Who| self.script.is_none() && who.to_string() == self.who;
        [Who::Random, Who::Perfect, Who::Mcts].into_iter().find(is_it)
    }

    /// Whether plylab makes its moves, so that only a clock can make them differ from run to run.
    pub fn is_run_by_plylab(&self) -> bool {
        self.script.is_some() || self.built_in().is_some()
    }

    /// The same for two players only if all their files are. A person has none, nor has a program
    /// that plylab only starts or calls.
    pub fn code(&self) -> Option<String> {
        let built_in = || self.built_in().map(|who| who.to_string());
        let bot = || self.bot.as_ref().map(|bot| bot.sha256.clone());
        self.script.as_ref().map(ScriptCopy::identity).or_else(bot).or_else(built_in)
    }

    /// Whether the two are one script, or `random`, with the same settings.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.copy_key().is_some_and(|key| Some(key) == other.copy_key())
    }

    /// What it has in common with its copies, and with no other player.
    pub fn copy_key(&self) -> Option<String> {
        let timed = || Some(format!("{} {}", self.script.as_ref()?.identity(), self.settings()));
        self.fingerprint.clone().or_else(timed)
    }

    /// A bot is known by its files if plylab has them, wherever they lie.
    fn program(&self) -> &str {
        self.bot.as_ref().map_or(&self.who, |bot| &bot.sha256)
    }

    fn difference(&self, other: &Self) -> Option<String> {
        let settings = self.keys != other.keys || self.parameters != other.parameters;
        let part = match (&self.script, &other.script) {
            (Some(ours), Some(its)) if ours.identity() != its.identity() => "the script",
            (Some(_), None) | (None, Some(_)) => "the script",
            (None, None) if self.program() != other.program() => "the program",
            _ if settings || self.fingerprint != other.fingerprint => "a setting",
            _ => return None,
        };
        Some(format!("{part} of {}", self.name))
    }
}

fn first_of<const N: usize>(checks: [(bool, &str); N]) -> Option<String> {
    checks.into_iter().find(|&(differs, _)| differs).map(|(_, what)| what.into())
}

//! The scripts that come with the program. The host embeds them, and hands them down.
//!
//! Each game has a folder, named after it, whose `index.txt` lists its scripts in order. One in a
//! folder called `ideas` is for `advise`, one in `starter` is for `init`, and any other is played
//! by its name. A line that starts with `../` takes a script from another game's folder.

use std::path::{Path, PathBuf};

use plylab_common::text::{Diagnostic, did_you_mean};
use plylab_engine::rules::{GameKind, Rules};

use super::error::THREW;
use super::{Backend, Heuristic, Script, Setup, Source, WeightsFile, weights_beside};

const INDEX: &str = "index.txt";

#[derive(Clone, Copy, Debug)]
pub struct Library(&'static Scripts);

#[derive(Debug, Default)]
struct Scripts {
    heuristics: Vec<Shipped>,
    starters: Vec<(GameKind, &'static str)>,
    ideas: Vec<(GameKind, ShippedIdea)>,
}

/// A function that `advise` can add to a script.
#[derive(Clone, Copy, Debug)]
pub struct ShippedIdea {
    pub name: &'static str,
    pub rhai: &'static str,
    /// The same function, for those who hand in Java.
    pub java: Option<&'static str>,
}

/// A heuristic that can be played by name.
#[derive(Clone, Copy, Debug)]
pub struct Shipped {
    pub kind: GameKind,
    pub name: &'static str,
    pub text: &'static str,
    pub weights: Option<&'static [u8]>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "`{name}` is not a file, nor one of the shipped {kind} heuristics that `plylab list` shows{hint}"
)]
pub struct NotShipped {
    kind: GameKind,
    name: String,
    hint: String,
}

impl Library {
    /// `file` gives the bytes at a path such as `draughts/example.rhai`. Call this only once, since
    /// a library is never freed. It panics if an index lists a script that is missing.
    pub fn read(file: impl Fn(&Path) -> Option<&'static [u8]>) -> Self {
        let text = |path: &Path| str::from_utf8(file(path)?).ok();
        let mut scripts = Scripts::default();
        for &kind in GameKind::ALL {
            let folder = Path::new(kind.name());
            let lines = text(&folder.join(INDEX)).unwrap_or_default().lines().map(str::trim);
            for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let path = line.strip_prefix("../").map_or(folder.join(line), PathBuf::from);
                let Some(rhai) = text(&path) else {
                    panic!("heuristics/{kind}/{INDEX} lists {line}, which cannot be read")
                };
                let mut parts = line.trim_end_matches(".rhai").rsplit('/');
                let name = parts.next().unwrap_or_default();
                match parts.next() {
                    Some("starter") => scripts.starters.push((kind, rhai)),
                    Some("ideas") => {
                        let java = text(&path.with_extension("java"));
                        scripts.ideas.push((kind, ShippedIdea { name, rhai, java }));
                    }
                    _ => {
                        let weights = file(&weights_beside(&path));
                        scripts.heuristics.push(Shipped { kind, name, text: rhai, weights });
                    }
                }
            }
        }
        Self(Box::leak(Box::new(scripts)))
    }

    /// Each game's heuristics, in the order of study.
    pub fn all(self) -> impl Iterator<Item = Shipped> {
        self.0.heuristics.iter().copied()
    }

    /// Those of one game that play as they are, in the order of study. The last is the strongest.
    pub fn players(self, kind: GameKind) -> impl DoubleEndedIterator<Item = Shipped> {
        let heuristics = self.0.heuristics.iter().copied();
        heuristics.filter(move |each| each.kind == kind && !each.is_untrained())
    }

    /// The last of the game's players that plays under these rules.
    pub fn strongest(self, rules: &Rules) -> Option<Shipped> {
        self.players(rules.kind()).rfind(|each| each.plays(rules))
    }

    /// What to say instead of `error`, if `source` is a shipped heuristic that cannot play under
    /// these rules. Its lines are not the user's to mend, so this names one that can.
    pub fn refusal(self, source: &Source, rules: &Rules, error: &Diagnostic) -> Option<Diagnostic> {
        let is_it = |each: &Shipped| each.name == source.label() && each.text == source.text();
        if error.is_own_trouble || self.all().find(is_it)?.plays(rules) {
            return None;
        }
        let why = error.message.strip_prefix(THREW).map_or_else(|| error.summary(), String::from);
        let other = self.strongest(rules)?.name;
        Some(Diagnostic::error(format!(
            "{why}; the strongest shipped heuristic for {rules} is `{other}`"
        )))
    }

    /// Whether some game has a heuristic of this name.
    pub fn has(self, name: &str) -> bool {
        self.all().any(|each| each.name.eq_ignore_ascii_case(name))
    }

    pub fn starter(self, kind: GameKind) -> Option<&'static str> {
        self.0.starters.iter().find(|(game, _)| *game == kind).map(|&(_, text)| text)
    }

    pub fn ideas(self, kind: GameKind) -> impl Iterator<Item = ShippedIdea> {
        self.0.ideas.iter().filter(move |(game, _)| *game == kind).map(|&(_, idea)| idea)
    }

    pub fn named(self, kind: GameKind, name: &str) -> Result<Shipped, NotShipped> {
        let namesakes = || self.all().filter(|each| each.name.eq_ignore_ascii_case(name));
        namesakes().find(|each| each.kind == kind).ok_or_else(|| {
            let names = self.all().filter(|each| each.kind == kind).map(|each| each.name);
            let games: Vec<_> = namesakes().map(|other| other.kind.name()).collect();
            let hint = if games.is_empty() {
                did_you_mean(name, names.chain(["random", "human", "perfect", "mcts"]))
            } else {
                format!("; it needs --game {}", games.join(" or "))
            };
            NotShipped { kind, name: name.into(), hint }
        })
    }
}

impl Shipped {
    /// The first line of its opening comment.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("// ")
    }

    /// Whether it is only a shape, and no player until it is trained.
    pub fn is_untrained(&self) -> bool {
        self.weights.is_none() && self.text.contains("= weights(")
    }

    fn plays(&self, rules: &Rules) -> bool {
        let setup = Setup { backend: Backend::Interpreter, ..Setup::default() };
        Script::load(self.source(), rules)
            .is_ok_and(|script| Heuristic::new(&script, rules, &setup).is_ok())
    }

    pub fn source(&self) -> Source {
        let source = Source::new(self.name, self.text);
        match self.weights {
            Some(bytes) => source.with_weights(WeightsFile::new(self.name, bytes)),
            None => source,
        }
    }
}

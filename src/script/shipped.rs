//! The heuristics that come with the program. The host embeds them, and hands them down.

use plylab_common::text::did_you_mean;
use plylab_engine::rules::GameKind;

use super::{Source, WeightsFile};

/// The heuristics that can be played by name.
#[derive(Clone, Copy, Debug)]
pub struct Library(&'static [Shipped]);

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
    pub const fn new(heuristics: &'static [Shipped]) -> Self {
        Self(heuristics)
    }

    pub fn all(self) -> impl Iterator<Item = Shipped> {
        self.0.iter().copied()
    }

    pub fn named(self, kind: GameKind, name: &str) -> Result<Shipped, NotShipped> {
        let namesakes = || self.all().filter(|each| each.name.eq_ignore_ascii_case(name));
        namesakes().find(|each| each.kind == kind).ok_or_else(|| {
            let names = self.all().filter(|each| each.kind == kind).map(|each| each.name);
            let hint = match namesakes().next() {
                Some(other) => format!("; it needs --game {}", other.kind),
                None => did_you_mean(name, names.chain(["random", "human", "perfect"])),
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

    pub fn source(&self) -> Source {
        let source = Source::new(self.name, self.text);
        match self.weights {
            Some(bytes) => source.with_weights(WeightsFile::new(self.name, bytes)),
            None => source,
        }
    }
}

//! The library of heuristics that is embedded in the binary.

use super::{Source, WeightsFile};
use crate::board::GameKind;
use crate::text::did_you_mean;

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

macro_rules! library {
    ($($kind:ident in $folder:literal: $($name:literal $(with $ending:literal)?),+;)+) => {
        &[$($(Shipped {
            kind: GameKind::$kind,
            name: $name,
            text: include_str!(concat!("../../heuristics/", $folder, "/", $name, ".rhai")),
            weights: library!(@weights $($folder, $name, $ending)?),
        },)+)+]
    };
    (@weights) => { None };
    (@weights $folder:literal, $name:literal, $ending:literal) => {
        Some(include_bytes!(concat!("../../heuristics/", $folder, "/", $name, $ending)))
    };
}

/// In the order of study.
const LIBRARY: &[Shipped] = library! {
    Draughts in "draughts":
        "example", "material", "advancement", "formation", "mobility", "endgame", "samuel", "champion",
        "master" with ".safetensors";
    Draughts in "untrained": "patterns", "network";
    Hexapawn in "hexapawn": "example", "material", "advancement", "passed", "champion";
};

impl Shipped {
    pub fn all() -> impl Iterator<Item = Self> {
        LIBRARY.iter().copied()
    }

    pub fn named(kind: GameKind, name: &str) -> Result<Self, NotShipped> {
        let namesakes = || Self::all().filter(|each| each.name.eq_ignore_ascii_case(name));
        namesakes().find(|each| each.kind == kind).ok_or_else(|| {
            let names = Self::all().filter(|each| each.kind == kind).map(|each| each.name);
            let hint = match namesakes().next() {
                Some(other) => format!("; it needs --game {}", other.kind),
                None => did_you_mean(name, names.chain(["random", "human", "perfect"])),
            };
            NotShipped { kind, name: name.into(), hint }
        })
    }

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

//! The ideas in `ideas/`. Each is a comment, whose first line is the advice, and one function
//! that measures a side so that more is better.

use plylab_engine::rules::GameKind;
use serde::{Deserialize, Serialize};

/// It is stored as its game and its file's name: `draughts/back_rank`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "String")]
pub struct Idea {
    kind: GameKind,
    stem: &'static str,
    rhai: &'static str,
    /// The same function, for those who hand in Java.
    java: Option<&'static str>,
}

macro_rules! text {
    ($folder:literal, $stem:literal, $ending:literal) => {
        include_str!(concat!("ideas/", $folder, "/", $stem, $ending))
    };
}

macro_rules! catalogue {
    (draughts: $($draughts:literal),+; hexapawn: $($hexapawn:literal),+;) => {
        &[
            $(Idea {
                kind: GameKind::Draughts,
                stem: $draughts,
                rhai: text!("draughts", $draughts, ".rhai"),
                java: Some(text!("draughts", $draughts, ".java")),
            },)+
            $(Idea {
                kind: GameKind::Hexapawn,
                stem: $hexapawn,
                rhai: text!("hexapawn", $hexapawn, ".rhai"),
                java: None,
            },)+
        ]
    };
}

const CATALOGUE: &[Idea] = catalogue! {
    draughts: "material", "kings", "back_rank", "centre", "advancement", "edges", "mobility",
        "formation", "runaways", "trapped_kings", "trading_down", "hunting", "cornering", "threats";
    hexapawn: "material", "advancement", "runaways", "formation", "mobility", "edges", "threats";
};

impl From<Idea> for String {
    fn from(idea: Idea) -> Self {
        format!("{}/{}", idea.kind, idea.stem)
    }
}

impl<'de> Deserialize<'de> for Idea {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = String::deserialize(deserializer)?;
        let found = CATALOGUE.iter().copied().find(|&idea| String::from(idea) == stored);
        found.ok_or_else(|| serde::de::Error::custom(format!("there is no idea `{stored}`")))
    }
}

impl Idea {
    pub fn all(kind: GameKind) -> impl Iterator<Item = Self> {
        CATALOGUE.iter().copied().filter(move |idea| idea.kind == kind)
    }

    /// Such as `back rank`.
    pub fn name(self) -> String {
        self.stem.replace('_', " ")
    }

    /// Such as "Guard your back rank".
    pub fn headline(self) -> &'static str {
        self.rhai.lines().next().unwrap_or_default().trim_start_matches("// ").trim_end_matches('.')
    }

    /// Such as `BACK_RANK`.
    pub(super) fn constant(self) -> String {
        self.stem.to_uppercase()
    }

    /// Such as `backRankScore`.
    pub(super) fn function(self) -> &'static str {
        self.rhai()["fn ".len()..].split('(').next().unwrap_or_default()
    }

    pub(super) fn comment(self) -> &'static str {
        &self.rhai[..self.rhai.find("\nfn ").map_or(0, |end| end + 1)]
    }

    pub(super) fn rhai(self) -> &'static str {
        &self.rhai[self.comment().len()..]
    }

    pub(super) fn java(self) -> Option<&'static str> {
        self.java
    }

    /// A script whose value is the idea's measure, less the opponent's.
    pub(super) fn script(self) -> String {
        let (rhai, function) = (self.rhai, self.function());
        format!(
            "{rhai}fn evaluatePosition(board) {{
                {function}(board, getColor()) - {function}(board, !getColor())
            }}"
        )
    }
}

//! The ideas that a game ships. Each is a comment, whose first line is the advice, and one function
//! that measures a side so that more is better.

use std::borrow::Cow;

use plylab_engine::rules::GameKind;
use plylab_script::{Library, ShippedIdea};
use serde::{Deserialize, Serialize};

/// A checkpoint stores it whole, so that it can be read back without the library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Idea {
    /// Its file's name, such as `back_rank`.
    stem: Cow<'static, str>,
    rhai: Cow<'static, str>,
    java: Option<Cow<'static, str>>,
}

impl Idea {
    pub fn all(library: Library, kind: GameKind) -> impl Iterator<Item = Self> {
        library.ideas(kind).map(|ShippedIdea { name, rhai, java }| Self {
            stem: name.into(),
            rhai: rhai.into(),
            java: java.map(Cow::from),
        })
    }

    /// Such as `back rank`.
    pub fn name(&self) -> String {
        self.stem.replace('_', " ")
    }

    /// Such as "Guard your back rank".
    pub fn headline(&self) -> &str {
        self.rhai.lines().next().unwrap_or_default().trim_start_matches("// ").trim_end_matches('.')
    }

    /// Such as `BACK_RANK`.
    pub(super) fn constant(&self) -> String {
        self.stem.to_uppercase()
    }

    /// Such as `backRankScore`.
    pub(super) fn function(&self) -> &str {
        self.rhai()["fn ".len()..].split('(').next().unwrap_or_default()
    }

    pub(super) fn comment(&self) -> &str {
        &self.rhai[..self.rhai.find("\nfn ").map_or(0, |end| end + 1)]
    }

    pub(super) fn rhai(&self) -> &str {
        &self.rhai[self.comment().len()..]
    }

    pub(super) fn java(&self) -> Option<&str> {
        self.java.as_deref()
    }

    /// A script whose value is the idea's measure, less the opponent's.
    pub(super) fn script(&self) -> String {
        let (rhai, function) = (&self.rhai, self.function());
        format!(
            "{rhai}fn evaluatePosition(board) {{
                {function}(board, getColor()) - {function}(board, !getColor())
            }}"
        )
    }
}

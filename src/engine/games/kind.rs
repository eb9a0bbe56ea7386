//! The list of games.

use plylab_common::text::choices;

use super::{Captures, GameVisitor, Outcome, Properties};
use crate::board::{Geometry, Side};

/// Each line gives a game's variant of [`GameKind`], its module, and its names.
macro_rules! games {
    ($($(#[$meta:meta])* $kind:ident in $module:ident = $name:literal $(| $alias:literal)*,)+) => {
        choices! {
            #[derive(Default)]
            pub enum GameKind {
                $($(#[$meta])* $kind = $name $(| $alias)*,)+
            }
        }

        impl GameKind {
            pub const ALL: &[Self] = &[$(Self::$kind,)+];

            pub fn properties(self) -> &'static Properties {
                match self {
                    $(Self::$kind => &super::$module::PROPERTIES,)+
                }
            }

            /// Gives the visitor the fastest implementation of this game on this board.
            pub(crate) fn dispatch<V: GameVisitor>(
                self,
                geometry: &Geometry,
                captures: Captures,
                visitor: V,
            ) -> V::Output {
                match self {
                    $(Self::$kind => super::$module::dispatch(geometry, captures, visitor),)+
                }
            }
        }
    };
}

games! {
    #[default]
    Draughts in draughts = "draughts" | "checkers" | "chequers",
    Hexapawn in hexapawn = "hexapawn",
    International in international = "international",
    Breakthrough in breakthrough = "breakthrough",
    Othello in othello = "othello" | "reversi",
    Connect4 in connect4 = "connect4" | "connect-four",
}

impl GameKind {
    /// What this game's notation calls a side.
    pub fn colour(self, side: Side) -> &'static str {
        if side == self.properties().white { "White" } else { "Black" }
    }

    /// The initial of [`Self::colour`].
    pub fn letter(self, side: Side) -> char {
        self.colour(side).as_bytes()[0].into()
    }
}

impl Outcome {
    /// "Black wins (blocked)", or "draw (repetition)".
    pub fn sentence(self, kind: GameKind) -> String {
        let result =
            self.winner.map_or("draw".into(), |side| format!("{} wins", kind.colour(side)));
        format!("{result} ({})", self.reason)
    }
}

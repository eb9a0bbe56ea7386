//! The games, one to a file, and what such a file is made of.
//!
//! A game's file has three parts: its [`Properties`], which all other code asks in place of naming
//! a game; its moves, as a [`BitboardGame`]; and a function `dispatch`, which chooses the
//! [`Grid`] for a board. To add one, declare its module here and list it in `kind.rs`.

mod breakthrough;
mod connect4;
mod draughts;
mod hexapawn;
mod international;
mod othello;

mod bitboards;
mod bounds;
mod formula;
mod game;
mod grid;
mod kind;
mod outcome;
mod properties;

pub use bitboards::{Bitboards, ForEach, MoveSink, Step};
pub use bounds::ScoreBounds;
pub use formula::{Formula, FormulaBoard, MoveFormulas, MoveSet, SetOp};
pub use game::{BitboardGame, GameVisitor, Impossible};
pub use grid::{AnyGrid, FixedGrid, Grid};
pub use kind::GameKind;
pub use outcome::{Outcome, Reason};
pub use properties::{Captures, MoveStyle, PdnType, Properties, Sizes, Solvable, Start, Symmetry};

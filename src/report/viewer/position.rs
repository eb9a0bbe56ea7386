//! Positions, and moves as the changes that they make. A square is given by its number.

use anyhow::Result;
use plylab_engine::board::{Piece, Position, Side, Square, Squares, Word};
use plylab_engine::rules::{Move, Playout, Rules};
use serde::Serialize;

/// What is on a square: nothing, or the initial of a side, in upper case for a king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cell(
    #[cfg_attr(feature = "typescript", ts(type = r#""." | "t" | "T" | "b" | "B""#))] pub char,
);

impl Cell {
    fn new(position: &Position, square: Square) -> Self {
        Self(match position.piece_on(square) {
            None => '.',
            Some(Piece { side: Side::Top, king: false }) => 't',
            Some(Piece { side: Side::Top, king: true }) => 'T',
            Some(Piece { side: Side::Bottom, king: false }) => 'b',
            Some(Piece { side: Side::Bottom, king: true }) => 'B',
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PositionView {
    /// A `Cell` for each square, from number 1.
    pub cells: String,
    #[cfg_attr(feature = "typescript", ts(as = "super::typescript::Side"))]
    pub turn: Side,
}

impl PositionView {
    pub fn new(rules: &Rules, position: &Position) -> Self {
        let squares = rules.geometry().playable().squares();
        let cells = squares.map(|square| Cell::new(position, square).0).collect();
        Self { cells, turn: position.turn }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MoveView {
    pub text: String,
    /// Every square that the piece stands on: one if it is placed, and none for a pass.
    pub path: Vec<u32>,
    /// Each square that it changes, and what is there afterwards.
    pub changes: Vec<(u32, Cell)>,
    pub is_capture: bool,
}

impl MoveView {
    pub fn new(rules: &Rules, before: &Position, legal: &Move) -> Self {
        let after = rules.after(before, legal);
        let number = |square| rules.geometry().number(square);
        let changed = Self::changed(before, &after);
        let change = |square| (number(square), Cell::new(&after, square));
        Self {
            text: rules.move_text(legal),
            path: legal.path().iter().copied().map(number).collect(),
            changes: changed.squares().map(change).collect(),
            is_capture: legal.is_capture(),
        }
    }

    /// The squares whose contents differ.
    pub(crate) fn changed(before: &Position, after: &Position) -> Squares {
        (before.top ^ after.top) | (before.bottom ^ after.bottom) | (before.kings ^ after.kings)
    }

    pub fn read(rules: &Rules, before: &Position, text: &str) -> Result<Self> {
        Ok(Self::new(rules, before, &rules.read_move(before, text)?))
    }

    /// The moves that can be made next, which are none once the game is over.
    pub fn legal(playout: &Playout) -> Vec<Self> {
        let moves = if playout.outcome().is_some() { Vec::new() } else { playout.legal_moves() };
        moves.iter().map(|legal| Self::new(playout.rules(), playout.position(), legal)).collect()
    }

    pub fn played(playout: &Playout) -> Vec<Self> {
        let plies = playout.positions().iter().zip(playout.moves());
        plies.map(|(before, made)| Self::new(playout.rules(), before, made)).collect()
    }

    pub fn last(playout: &Playout) -> Option<Self> {
        let (before, made) = playout.positions().iter().zip(playout.moves()).next_back()?;
        Some(Self::new(playout.rules(), before, made))
    }
}

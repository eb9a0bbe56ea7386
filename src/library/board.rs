//! A game in progress, and its moves.

use std::fmt;

use anyhow::anyhow;
use plylab_engine::board as engine;
use plylab_engine::rules::{self, Playout, RuleOptions, Rules};

use super::error::Error;

/// A game in progress: its rules, its position, and the moves that led there.
///
/// ```
/// let mut board = plylab::Board::with_rules("hexapawn", &[("size", "3")])?;
/// assert_eq!(board.legal_moves().len(), 3);
/// while board.outcome().is_none() {
///     let first = board.legal_moves().remove(0);
///     board.play(&first)?;
/// }
/// println!("{board}");
/// # Ok::<(), plylab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    pub(super) playout: Playout,
}

impl Board {
    /// The start of a game that is named as for `--game`, under its usual rules.
    pub fn new(game: &str) -> Result<Self, Error> {
        Self::with_rules(game, &[])
    }

    /// The same, with other rules, named as in an experiment file: `("size", "10")`.
    pub fn with_rules(game: &str, keys: &[(&str, &str)]) -> Result<Self, Error> {
        let mut options = RuleOptions::default();
        for (key, value) in [("game", game)].iter().chain(keys) {
            options.set(key, value).map_err(Error::new)?;
        }
        let rules = Rules::new(options).map_err(Error::new)?;
        Ok(Self { playout: Playout::new(rules, rules.start()) })
    }

    /// The position, such as `B:W21,22,K5:B1,2`.
    pub fn fen(&self) -> String {
        self.rules().fen(self.playout.position())
    }

    /// Starts again from a position. If reading it changed something, as when a man on the far
    /// row is crowned, the result says what.
    pub fn set_fen(&mut self, fen: &str) -> Result<Option<String>, Error> {
        let read = self.rules().read_fen(fen).map_err(Error::new)?;
        self.playout = Playout::new(*self.rules(), read.position);
        Ok(read.warning)
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        Side::of(self.playout.position().turn)
    }

    /// The piece at a row and a column, which count from 0 at the top left.
    pub fn piece_at(&self, row: u32, column: u32) -> Option<Piece> {
        let square = self.rules().geometry().square_at(row, column)?;
        let piece = self.playout.position().piece_on(square)?;
        Some(Piece { side: Side::of(piece.side), is_king: piece.king })
    }

    /// Every legal move. There are none once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.playout.outcome().is_some() {
            return Vec::new();
        }
        self.playout.legal_moves().iter().map(|legal| Move::new(self.rules(), legal)).collect()
    }

    /// The legal move that a text such as `11-15` names.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        self.read_move(text).map(|legal| Move::new(self.rules(), &legal))
    }

    /// Makes a move. It is an error if the move is not legal here.
    pub fn play(&mut self, chosen: &Move) -> Result<(), Error> {
        let legal = self.read_move(&chosen.text)?;
        self.playout.play(legal);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        self.playout.undo().map(|undone| Move::new(self.rules(), &undone))
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.playout.outcome().map(Outcome::of)
    }

    pub(super) fn rules(&self) -> &Rules {
        self.playout.rules()
    }

    fn read_move(&self, text: &str) -> Result<rules::Move, Error> {
        if let Some(outcome) = self.playout.outcome() {
            let ending = outcome.sentence(self.rules().kind());
            return Err(Error::new(anyhow!("`{text}` comes after the end of the game: {ending}")));
        }
        self.rules().read_move(self.playout.position(), text).map_err(Error::new)
    }
}

/// For the Python module, whose own board is the engine's.
#[doc(hidden)]
impl From<Playout> for Board {
    fn from(playout: Playout) -> Self {
        Self { playout }
    }
}

/// A diagram of the position.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules().diagram(self.playout.position()).fmt(f)
    }
}

/// A move. It is displayed in its game's notation, such as `11-15`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    text: String,
}

impl Move {
    pub(super) fn new(rules: &Rules, legal: &rules::Move) -> Self {
        Self { text: rules.move_text(legal) }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// A player's side, named as in the results files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side that scripts call `white`.
    Top,
    /// Its opponent.
    Bottom,
}

impl Side {
    fn of(side: engine::Side) -> Self {
        if side.is_top() { Self::Top } else { Self::Bottom }
    }
}

/// What stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// Whose it is.
    pub side: Side,
    /// Whether it has been crowned.
    pub is_king: bool,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<Side>,
    /// As in the `reason` column of `games.csv`, such as `no-pieces`.
    pub reason: String,
}

impl Outcome {
    pub(super) fn of(outcome: rules::Outcome) -> Self {
        Self { winner: outcome.winner.map(Side::of), reason: outcome.reason.to_string() }
    }
}

//! What a search needs to know of a game.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use crate::board::{Position, Side, Square, Squares, Word};

/// A position as the side to move sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboards<W> {
    pub mover: W,
    pub enemy: W,
    pub kings: W,
    pub turn: Side,
}

impl<W: Word> Bitboards<W> {
    pub fn new(position: &Position) -> Self {
        Self {
            mover: W::narrow(position.pieces(position.turn)),
            enemy: W::narrow(position.pieces(position.turn.other())),
            kings: W::narrow(position.kings),
            turn: position.turn,
        }
    }

    /// Overwrites a position of the same board, touching only the words in use.
    #[inline(always)]
    pub fn store(&self, position: &mut Position) {
        let top = select_unpredictable(self.turn.is_top(), self.mover, self.enemy);
        top.store(&mut position.top);
        (top ^ self.mover ^ self.enemy).store(&mut position.bottom);
        self.kings.store(&mut position.kings);
        position.turn = self.turn;
    }

    pub fn position(&self) -> Position {
        let mut position = Position::empty(self.turn);
        self.store(&mut position);
        position
    }

    /// Whether a step leaves the quiet count running: a king's move that takes nothing.
    #[inline(always)]
    pub fn is_quiet(&self, step: Step<W>) -> bool {
        step.captured.is_empty() & self.kings.contains(step.from)
    }
}

/// A move without its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<W> {
    pub from: Square,
    pub to: Square,
    pub captured: W,
}

impl<W: Word> Step<W> {
    pub fn widen(self) -> Step<Squares> {
        Step { from: self.from, to: self.to, captured: self.captured.widen() }
    }
}

/// Receives generated moves, and the landing squares of a jump if it cares for paths.
pub trait MoveSink<W> {
    fn add(&mut self, step: Step<W>);
    fn land(&mut self, _square: Square) {}
    fn back_up(&mut self) {}
}

impl<W> MoveSink<W> for Vec<Step<W>> {
    #[inline(always)]
    fn add(&mut self, step: Step<W>) {
        self.push(step);
    }
}

pub trait BitboardGame: Copy + Send + 'static {
    type Word: Word;
    /// Whether a lead of one piece usually settles the game, so that a search may rely on it.
    const MATERIAL_DECIDES: bool;

    /// A side with no move has lost.
    fn has_move(&self, board: &Bitboards<Self::Word>) -> bool;
    /// Whether quiescence plays on here, given that there is a move.
    fn must_capture(&self, board: &Bitboards<Self::Word>) -> bool;
    /// Every legal move, one for each path, in no promised order.
    fn generate(&self, board: &Bitboards<Self::Word>, sink: &mut impl MoveSink<Self::Word>);
    /// The moves that take nothing, which are all the legal ones if there are no jumpers.
    fn steps(
        &self,
        board: &Bitboards<Self::Word>,
    ) -> impl Iterator<Item = Step<Self::Word>> + use<Self>;
    /// The enemy's steps in reverse, from where a piece stands to where it may have come from.
    fn back_steps(&self, board: &Bitboards<Self::Word>) -> impl Iterator<Item = Step<Self::Word>>;
    /// How many moves `generate` gives.
    fn count(&self, board: &Bitboards<Self::Word>) -> u64;
    /// Makes a move, which must be legal.
    fn play(&self, board: &Bitboards<Self::Word>, step: Step<Self::Word>) -> Bitboards<Self::Word>;
    /// The mover's pieces that could capture.
    fn jumpers(&self, board: &Bitboards<Self::Word>) -> Self::Word;
    fn far_row(&self, side: Side) -> Self::Word;

    /// Whether a move takes a man to the far row.
    #[inline(always)]
    fn arrives(&self, board: &Bitboards<Self::Word>, step: Step<Self::Word>) -> bool {
        self.far_row(board.turn).contains(step.to) && !board.kings.contains(step.from)
    }

    /// The engine's own order: larger captures, then men reaching the far row, then by square.
    fn rank(&self, board: &Bitboards<Self::Word>, step: Step<Self::Word>) -> impl Ord + use<Self> {
        (Reverse(step.captured.count()), !self.arrives(board, step), step.from, step.to)
    }
}

/// Evaluates `$body` with `$game` bound to the fastest [`BitboardGame`] that plays by `$rules`.
macro_rules! with_game {
    ($rules:expr, $game:ident => $body:expr) => {{
        use $crate::board::{GameKind, Squares};
        use $crate::rules::{AnyShape, Draughts, Hexapawn, StandardShape};
        let (geometry, captures) = ($rules.geometry(), $rules.captures());
        macro_rules! using {
            ($value:expr) => {{
                let $game = $value;
                $body
            }};
        }
        match (geometry.kind(), geometry.limbs()) {
            (GameKind::Draughts, _) if geometry.size() == 8 => {
                using!(Draughts::new(StandardShape, captures))
            }
            (GameKind::Draughts, 1) => {
                using!(Draughts::new(AnyShape::<u64>::new(geometry), captures))
            }
            (GameKind::Draughts, 2) => {
                using!(Draughts::new(AnyShape::<u128>::new(geometry), captures))
            }
            (GameKind::Draughts, _) => {
                using!(Draughts::new(AnyShape::<Squares>::new(geometry), captures))
            }
            (GameKind::Hexapawn, 1) => using!(Hexapawn::<u64>::new(geometry)),
            (GameKind::Hexapawn, 2) => using!(Hexapawn::<u128>::new(geometry)),
            (GameKind::Hexapawn, _) => using!(Hexapawn::<Squares>::new(geometry)),
        }
    }};
}
pub(crate) use with_game;

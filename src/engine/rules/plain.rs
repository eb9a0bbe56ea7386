//! A game as it is asked about plain positions, whatever word it holds them in.

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::moves::{Move, PathCollector};
use super::perft::perft;
use crate::board::{BoardSize, Geometry, Position, Side, Square, Squares, Word};
use crate::games::{
    BitboardGame, Bitboards, Captures, ForEach, GameKind, GameVisitor, Impossible, Outcome, Step,
};

/// The methods of [`BitboardGame`], in a form that can be called through a pointer.
pub trait PlainGame: Sync + RefUnwindSafe {
    /// A move for each path, in the engine's own order.
    fn paths(&self, position: &Position) -> Vec<Move>;
    /// The legal move between two squares that takes at most one piece, and so has no other squares
    /// on its path. A piece that is placed has the same square for both.
    fn single_step(&self, position: &Position, from: Square, to: Square) -> Option<Step<Squares>>;
    fn play(&self, position: &Position, step: Step<Squares>) -> Position;
    fn is_quiet(&self, position: &Position, step: Step<Squares>) -> bool;
    /// `None` while there is a move.
    fn outcome(&self, position: &Position) -> Option<Outcome>;
    fn check(&self, position: &Position) -> Result<(), Impossible>;
    fn must_capture(&self, position: &Position) -> bool;
    fn most_plies(&self, position: &Position) -> Option<u32>;
    fn mobility(&self, position: &Position, side: Side) -> u64;
    fn jumpers(&self, position: &Position, side: Side) -> Squares;
    fn targets(&self, position: &Position, side: Side) -> Squares;
    fn goal(&self, side: Side) -> Squares;
    fn perft(&self, position: &Position, depth: u32) -> u64;
}

struct Plain<G>(G);

impl<G: BitboardGame> PlainGame for Plain<G> {
    fn paths(&self, position: &Position) -> Vec<Move> {
        let board = Bitboards::new(position);
        let mut collector = PathCollector::new(G::PROPERTIES.places_pieces());
        self.0.generate_paths(&board, &mut collector);
        for (rank, legal) in &mut collector.found {
            *rank = self.0.rank(&board, legal.step());
            if const { G::PROPERTIES.places_pieces() } {
                legal.victims = (board.enemy ^ self.0.play(&board, legal.step()).mover).widen();
            }
        }
        collector.into_sorted()
    }

    fn single_step(&self, position: &Position, from: Square, to: Square) -> Option<Step<Squares>> {
        let mut found = None;
        let keep = |step: Step<G::Word>| {
            if step.from == from && step.to == to && step.captured.without_first().is_empty() {
                found = Some(step.widen());
            }
        };
        self.0.generate(&Bitboards::new(position), &mut ForEach(keep));
        found
    }

    fn play(&self, position: &Position, step: Step<Squares>) -> Position {
        self.0.play(&Bitboards::new(position), Step::narrow(step)).position()
    }

    fn is_quiet(&self, position: &Position, step: Step<Squares>) -> bool {
        self.0.is_quiet(&Bitboards::new(position), Step::narrow(step))
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        let board = Bitboards::new(position);
        (!self.0.has_move(&board)).then(|| self.0.outcome(&board))
    }

    fn check(&self, position: &Position) -> Result<(), Impossible> {
        self.0.check(&Bitboards::new(position))
    }

    fn must_capture(&self, position: &Position) -> bool {
        self.0.must_capture(&Bitboards::new(position))
    }

    fn most_plies(&self, position: &Position) -> Option<u32> {
        self.0.most_plies(&Bitboards::new(position))
    }

    fn mobility(&self, position: &Position, side: Side) -> u64 {
        self.0.mobility(&Bitboards::with_turn(position, side))
    }

    fn jumpers(&self, position: &Position, side: Side) -> Squares {
        self.0.jumpers(&Bitboards::with_turn(position, side)).widen()
    }

    fn targets(&self, position: &Position, side: Side) -> Squares {
        self.0.targets(&Bitboards::with_turn(position, side)).widen()
    }

    fn goal(&self, side: Side) -> Squares {
        self.0.goal(side).widen()
    }

    fn perft(&self, position: &Position, depth: u32) -> u64 {
        perft(&self.0, &Bitboards::new(position), depth)
    }
}

/// A game on one board, whose masks are worked out once and kept for good. That leaves `Rules`
/// cheap to copy, and makes each question a single call. There are only a few hundred such boards.
#[derive(Clone, Copy)]
pub struct SharedGame(&'static dyn PlainGame);

impl SharedGame {
    pub fn new(kind: GameKind, geometry: &Geometry, captures: Captures) -> Self {
        type Games = HashMap<(GameKind, BoardSize, Captures), SharedGame>;
        static GAMES: LazyLock<Mutex<Games>> = LazyLock::new(Mutex::default);
        let mut games = GAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || kind.dispatch(geometry, captures, Share);
        *games.entry((kind, geometry.size(), captures)).or_insert_with(make)
    }
}

struct Share;

impl GameVisitor for Share {
    type Output = SharedGame;

    fn visit<G: BitboardGame>(self, game: G) -> SharedGame {
        SharedGame(Box::leak(Box::new(Plain(game))))
    }
}

impl Deref for SharedGame {
    type Target = dyn PlainGame;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl fmt::Debug for SharedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SharedGame")
    }
}

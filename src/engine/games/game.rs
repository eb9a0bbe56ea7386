//! What a search needs to know of a game.

use std::panic::RefUnwindSafe;

use super::bitboards::ForEach;
use super::{Bitboards, MoveSink, Outcome, Properties, Reason, ScoreBounds, Step};
use crate::board::{Side, Square, Word};

/// A game's moves and endings on one board.
///
/// Only the first four methods must be written, and `generate` too in a game with captures. The
/// others have defaults that suit a game in which no move is forced or can be undone, and a side
/// with no move loses. Those that count or collect moves can often be made quicker.
pub trait BitboardGame: Copy + Send + Sync + RefUnwindSafe + 'static {
    type Word: Word;
    const PROPERTIES: &'static Properties;

    /// Whether the game goes on. A pass is a move, and a finished game has none.
    fn has_move(&self, board: &Bitboards<Self::Word>) -> bool;

    /// The mover's pieces that could capture.
    fn jumpers(&self, board: &Bitboards<Self::Word>) -> Self::Word;

    /// The moves that capture nothing. If there are no jumpers, these are all the legal moves.
    fn steps(
        &self,
        board: &Bitboards<Self::Word>,
    ) -> impl Iterator<Item = Step<Self::Word>> + use<Self>;

    /// Makes a move, which must be legal.
    fn play(&self, board: &Bitboards<Self::Word>, step: Step<Self::Word>) -> Bitboards<Self::Word>;

    /// Every legal move, in no promised order. A game with captures must write this too.
    #[inline(always)]
    fn generate(&self, board: &Bitboards<Self::Word>, sink: &mut impl MoveSink<Self::Word>) {
        self.steps(board).for_each(|step| sink.add(step));
    }

    /// As `generate`, but once for each path that a move can take, telling the sink of its landings.
    fn generate_paths(&self, board: &Bitboards<Self::Word>, sink: &mut impl MoveSink<Self::Word>) {
        self.generate(board, sink);
    }

    /// Whether `steps` gives a step that it gave in some other position.
    #[inline(always)]
    fn has_step(&self, board: &Bitboards<Self::Word>, step: Step<Self::Word>) -> bool {
        self.steps(board).any(|each| each == step)
    }

    /// Whether there are any `jumpers`.
    #[inline(always)]
    fn can_capture(&self, board: &Bitboards<Self::Word>) -> bool {
        !self.jumpers(board).is_empty()
    }

    /// How many moves `generate` gives.
    #[inline(always)]
    fn count(&self, board: &Bitboards<Self::Word>) -> u64 {
        let mut count = 0;
        self.generate(board, &mut ForEach(|_| count += 1));
        count
    }

    /// How many moves there are, leaving out a pass.
    #[inline(always)]
    fn mobility(&self, board: &Bitboards<Self::Word>) -> u64 {
        self.count(board)
    }

    /// The squares on which the legal moves end.
    fn targets(&self, board: &Bitboards<Self::Word>) -> Self::Word {
        let mut targets = Self::Word::EMPTY;
        let add = |step: Step<Self::Word>| targets = targets | Self::Word::of(step.to);
        self.generate(board, &mut ForEach(add));
        targets
    }

    /// Who has won, and why, given that there is no move.
    #[inline(always)]
    fn outcome(&self, board: &Bitboards<Self::Word>) -> Outcome {
        let reason = if self.has_won_the_race(&board.passed()) {
            Reason::FarRow
        } else if board.mover.is_empty() {
            Reason::NoPieces
        } else {
            Reason::Blocked
        };
        Outcome { winner: Some(board.turn.other()), reason }
    }

    /// Refuses a position that the rules cannot play from.
    fn check(&self, board: &Bitboards<Self::Word>) -> Result<(), Impossible> {
        if self.has_won_the_race(board) {
            return Err(Impossible::AlreadyWon("reaching the far row"));
        }
        Ok(())
    }

    /// Where a side's men are crowned or win; nowhere, in a game with no such row.
    #[inline(always)]
    fn goal(&self, _side: Side) -> Self::Word {
        Self::Word::EMPTY
    }

    /// Whether the mover stands on its far row, in a game that is won by getting there.
    #[inline(always)]
    fn has_won_the_race(&self, board: &Bitboards<Self::Word>) -> bool {
        Self::PROPERTIES.far_row_wins && !(board.mover & self.goal(board.turn)).is_empty()
    }

    /// Whether a move takes a man to its goal.
    #[inline(always)]
    fn arrives(&self, board: &Bitboards<Self::Word>, step: Step<Self::Word>) -> bool {
        self.goal(board.turn).contains(step.to) && !board.kings.contains(step.from)
    }

    /// A move's place in the engine's own order, lowest first: larger captures, then men that reach
    /// their goal, then by the square left and the square reached.
    #[inline(always)]
    fn rank(&self, board: &Bitboards<Self::Word>, step: Step<Self::Word>) -> u32 {
        let (victims, stays_out) = (step.captured.count() as u8, !self.arrives(board, step));
        u32::from_be_bytes([!victims, stays_out.into(), step.from.bit() as u8, step.to.bit() as u8])
    }

    /// Whether every move is a forced capture, which quiescence search plays out.
    #[inline(always)]
    fn must_capture(&self, _board: &Bitboards<Self::Word>) -> bool {
        false
    }

    /// Whether a move can be undone, so that earlier positions may come again and the count of
    /// quiet plies runs on. That is a king's move that takes nothing.
    #[inline(always)]
    fn is_quiet(&self, board: &Bitboards<Self::Word>, step: Step<Self::Word>) -> bool {
        Self::PROPERTIES.positions_repeat
            && (step.captured.is_empty() & board.kings.contains(step.from))
    }

    /// Whether a position has pieces that can make quiet moves.
    #[inline(always)]
    fn may_repeat(&self, board: &Bitboards<Self::Word>) -> bool {
        Self::PROPERTIES.positions_repeat && !board.kings.is_empty()
    }

    /// The most plies that the game can still last, if that is simple to say. No search goes deeper.
    fn most_plies(&self, _board: &Bitboards<Self::Word>) -> Option<u32> {
        None
    }

    /// For endgame tables: the enemy's steps in reverse, from where a piece stands to where it may
    /// have come from.
    fn back_steps(&self, _board: &Bitboards<Self::Word>) -> impl Iterator<Item = Step<Self::Word>> {
        std::iter::empty()
    }

    /// For the solver: what is sure of an unfinished game without searching it.
    #[inline(always)]
    fn score_bounds(&self, _board: &Bitboards<Self::Word>) -> ScoreBounds {
        ScoreBounds::UNKNOWN
    }

    /// For the solver: a guess at how well the mover stands, which only orders the moves.
    #[inline(always)]
    fn promise(&self, board: &Bitboards<Self::Word>) -> i32 {
        self.mobility(board) as i32
    }
}

/// Why no game can be in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impossible {
    /// The side to move has already won, by doing this.
    AlreadyWon(&'static str),
    /// The piece on this square has an empty square below it.
    Floating(Square),
}

/// Code that is compiled once for each game and grid, as a closure would be if it could be generic.
pub trait GameVisitor {
    type Output;

    fn visit<G: BitboardGame>(self, game: G) -> Self::Output;
}

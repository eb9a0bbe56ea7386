//! A game in progress, and how it ends.

use super::{Move, Rules};
use crate::board::{Position, Squares};
use crate::games::{Bitboards, Outcome, Reason};

/// The moves of a game so far, and every position that they led through.
#[derive(Clone, Debug)]
pub struct Playout {
    rules: Rules,
    /// The start, then the position after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
    quiet: u32,
}

impl Playout {
    pub fn new(rules: Rules, start: Position) -> Self {
        Self { rules, positions: vec![start], moves: Vec::new(), quiet: 0 }
    }

    /// Makes room for so many more plies.
    pub fn reserve(&mut self, plies: usize) {
        self.positions.reserve(plies);
        self.moves.reserve(plies);
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The start, then the position after each move.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// A hash of the position after so many plies, which is the same on every run.
    pub fn position_hash(&self, plies: usize) -> u64 {
        Bitboards::<Squares>::new(&self.positions[plies]).hash(0)
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn plies(&self) -> u32 {
        self.moves.len() as u32
    }

    /// Plies until pieces are counted, under the competition ending.
    pub fn plies_left(&self) -> Option<u32> {
        self.rules.ply_limit().map(|limit| limit.saturating_sub(self.plies()))
    }

    /// Plies since the last capture or man's move.
    pub fn quiet_plies(&self) -> u32 {
        self.quiet
    }

    /// The positions that can still recur, ending with the present one.
    pub fn repeatable(&self) -> &[Position] {
        &self.positions[self.moves.len() - self.quiet as usize..]
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        self.rules.moves(self.position())
    }

    /// Makes one of [`Self::legal_moves`].
    pub fn play(&mut self, legal: Move) {
        self.quiet = if self.rules.is_quiet(self.position(), &legal) { self.quiet + 1 } else { 0 };
        self.positions.push(self.rules.after(self.position(), &legal));
        self.moves.push(legal);
    }

    /// Takes back the last move.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.positions.pop();
        let history = self.positions.iter().zip(&self.moves).rev();
        self.quiet =
            history.take_while(|(before, made)| self.rules.is_quiet(before, made)).count() as u32;
        Some(undone)
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let no_move = self.rules.outcome(self.position());
        let wiped_out = no_move.is_some_and(|outcome| outcome.reason == Reason::NoPieces);
        if self.plies_left() == Some(0) && !wiped_out {
            let winner = Bitboards::<Squares>::new(self.position()).leader();
            return Some(Outcome { winner, reason: Reason::PieceCount });
        }
        no_move.or_else(|| Some(Outcome { winner: None, reason: self.draw()? }))
    }

    fn draw(&self) -> Option<Reason> {
        let quiet_limit = self.rules.quiet_limit()?;
        let same_turn = self.repeatable().iter().rev().step_by(2);
        if same_turn.filter(|&seen| seen == self.position()).count() >= 3 {
            return Some(Reason::Repetition);
        }
        (self.quiet >= quiet_limit).then_some(Reason::Quiet)
    }
}

//! A game in progress, and how it ends.

use std::cmp::Ordering;

use plylab_common::text::choices;

use super::{Bitboards, Move, Rules};
use crate::board::{GameKind, Position, Side, Squares, Word};

choices! {
    pub enum Reason {
        NoPieces = "no-pieces",
        Blocked = "blocked",
        FarRow = "far-row",
        Repetition = "repetition",
        Quiet = "quiet",
        PieceCount = "piece-count",
        ScriptError = "script-error",
        IllegalMove = "illegal-move",
        Timeout = "timeout",
        Disconnect = "disconnect",
        Resigned = "resigned",
    }
}

impl Reason {
    /// Whether a player gave the game up, rather than the board deciding it.
    pub fn is_forfeit(self) -> bool {
        use Reason::*;
        matches!(self, ScriptError | IllegalMove | Timeout | Disconnect | Resigned)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<Side>,
    pub reason: Reason,
}

impl Outcome {
    /// "Black wins (blocked)", or "draw (repetition)".
    pub fn sentence(self, kind: GameKind) -> String {
        let result =
            self.winner.map_or("draw".into(), |side| format!("{} wins", kind.colour(side)));
        format!("{result} ({})", self.reason)
    }
}

impl Rules {
    /// The end of the game if the side to move has no move, whatever the ending.
    pub fn defeat(&self, position: &Position) -> Option<Outcome> {
        let winner = position.turn.other();
        let reason = if self.mobility(position, position.turn) > 0 {
            return None;
        } else if !self.properties().has_kings && !self.arrived(position, winner).is_empty() {
            Reason::FarRow
        } else if position.pieces(position.turn).is_empty() {
            Reason::NoPieces
        } else {
            Reason::Blocked
        };
        Some(Outcome { winner: Some(winner), reason })
    }
}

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
        self.quiet = if is_quiet(self.position(), &legal) { self.quiet + 1 } else { 0 };
        self.positions.push(self.rules.after(self.position(), &legal));
        self.moves.push(legal);
    }

    /// Takes back the last move.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.positions.pop();
        let history = self.positions.iter().zip(&self.moves).rev();
        self.quiet = history.take_while(|(before, made)| is_quiet(before, made)).count() as u32;
        Some(undone)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let defeat = self.rules.defeat(self.position());
        let wiped_out = defeat.is_some_and(|defeat| defeat.reason == Reason::NoPieces);
        if self.plies_left() == Some(0) && !wiped_out {
            return Some(self.count_pieces());
        }
        defeat.or_else(|| Some(Outcome { winner: None, reason: self.draw()? }))
    }

    fn count_pieces(&self) -> Outcome {
        let position = self.position();
        let winner = match position.top.count().cmp(&position.bottom.count()) {
            Ordering::Greater => Some(Side::Top),
            Ordering::Less => Some(Side::Bottom),
            Ordering::Equal => None,
        };
        Outcome { winner, reason: Reason::PieceCount }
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

fn is_quiet(before: &Position, made: &Move) -> bool {
    Bitboards::<Squares>::new(before).is_quiet(made.step())
}

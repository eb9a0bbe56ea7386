//! How a game ended.

use plylab_common::text::choices;

use crate::board::Side;

choices! {
    pub enum Reason {
        NoPieces = "no-pieces",
        Blocked = "blocked",
        FarRow = "far-row",
        DiscCount = "disc-count",
        FourInARow = "four-in-a-row",
        BoardFull = "board-full",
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

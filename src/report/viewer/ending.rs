//! How a game ended, in words that the page puts names to.

use plylab_engine::board::{Position, Side, Word};
use plylab_engine::rules::{Outcome, Reason};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EndingView {
    /// Nobody, in a draw.
    #[cfg_attr(feature = "typescript", ts(as = "Option<super::typescript::Side>"))]
    pub winner: Option<Side>,
    pub forfeit: bool,
    /// What follows "Drawn" or "wins:". It is empty if only the result is known.
    pub cause: String,
    /// Whether the cause needs the loser's name before it, as "has no pieces left" does.
    pub blames_loser: bool,
}

impl EndingView {
    /// The position is the game's last.
    pub fn new(Outcome { winner, reason }: Outcome, position: &Position) -> Self {
        let counts = Side::BOTH.map(|side| position.pieces(side).count());
        let (most, fewest) = (counts[0].max(counts[1]), counts[0].min(counts[1]));
        let of_loser = |words: &str| (words.to_owned(), true);
        let of_game = |words: &str| (words.to_owned(), false);
        let (cause, blames_loser) = match reason {
            Reason::NoPieces => of_loser("has no pieces left"),
            Reason::Blocked => of_loser("cannot move"),
            Reason::FarRow => of_loser("let a pawn through"),
            Reason::DiscCount if winner.is_none() => of_game(&format!("with {most} discs each")),
            Reason::DiscCount => of_game(&format!("{most} discs to {fewest}")),
            Reason::FourInARow => of_game("four in a row"),
            Reason::BoardFull => of_game("with the board full"),
            Reason::Repetition => of_game("by repetition"),
            Reason::Quiet => of_game("after too many quiet moves"),
            Reason::PieceCount if winner.is_none() => of_game("with equal pieces"),
            Reason::PieceCount => of_loser("has fewer pieces"),
            Reason::ScriptError => of_loser("failed with a script error"),
            Reason::IllegalMove => of_loser("made an illegal move"),
            Reason::Timeout => of_loser("ran out of time"),
            Reason::Disconnect => of_loser("was disconnected"),
            Reason::Resigned => of_loser("resigned"),
        };
        Self { winner, forfeit: reason.is_forfeit(), cause, blames_loser }
    }

    /// A result that a file states, and gives no reason for.
    pub fn unexplained(winner: Option<Side>) -> Self {
        Self { winner, forfeit: false, cause: String::new(), blames_loser: false }
    }
}

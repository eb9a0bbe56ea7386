//! All that a search knows of a heuristic.

use crate::board::{Position, Squares};
use crate::games::Step;

/// The highest value of an unfinished position.
pub const WIN: i64 = 1_073_741_823;
/// The lowest value of an unfinished position.
pub const LOSE: i64 = -1_073_741_824;

/// Why a heuristic gave no value.
pub type Failure = plylab_common::text::Diagnostic;

/// A heuristic that judges positions for one side, chosen when it was made.
pub trait Evaluator: Send {
    /// A value in `LOSE..=WIN`, never NaN, higher being better for the evaluator's side.
    /// `ply` counts from the game's starting position.
    fn evaluate(&mut self, position: &Position, ply: u32) -> Result<f64, Failure>;

    /// Whether [`Self::rate_move`] chooses the moves that a width keeps.
    fn rates_moves(&self) -> bool {
        false
    }

    /// Higher is better for the mover; never NaN.
    fn rate_move(&mut self, _: &Position, _ply: u32, _: Step<Squares>) -> Result<f64, Failure> {
        Ok(0.0)
    }

    /// Whether a value or a rating can depend on `ply`.
    fn reads_ply(&self) -> bool {
        false
    }

    /// Whether remembering a value is quicker than asking for it again, and makes no other difference.
    fn is_costly(&self) -> bool {
        false
    }

    /// Whether it is certain that no call fails. Only then may a search change which positions it
    /// asks about, without changing the move at which a game is forfeited.
    fn never_fails(&self) -> bool {
        false
    }

    /// The lines logged since this was last called, if the evaluator keeps a log.
    fn take_log(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// The failed calls that another heuristic has answered since this was last called.
    fn take_fallbacks(&mut self) -> u64 {
        0
    }
}

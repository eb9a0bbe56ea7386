//! Late move reductions, and the count of pieces that ProbCut goes by, for searches under `nodes`
//! or `time`.
//!
//! Every test here counts moves or pieces, so none assumes a script's scale. The numbers were
//! chosen by matches.

use crate::board::{Side, Word};
use crate::games::{Bitboards, Step};

#[derive(Clone, Copy)]
pub struct Reductions {
    /// How many more pieces the top side has at the root.
    top_lead: i32,
}

impl Reductions {
    pub fn new<W: Word>(root: &Bitboards<W>) -> Self {
        Self { top_lead: as_seen_by(root.turn, lead(root)) }
    }

    /// The pieces that the mover has gained, on balance, since the root.
    #[inline(always)]
    pub fn material_swing<W: Word>(self, board: &Bitboards<W>) -> i32 {
        lead(board) - as_seen_by(board.turn, self.top_lead)
    }

    /// The plies to take off a step that comes after `tried` others have failed.
    #[inline(always)]
    pub fn for_late_move<W: Word>(step: &Step<W>, tried: usize, depth: u32) -> u32 {
        if depth < 3 || tried == 0 || !step.captured.is_empty() {
            return 0;
        }
        let lateness = tried * depth as usize;
        (1 + u32::from(lateness >= 20) + u32::from(lateness >= 60)).min(depth - 2)
    }
}

#[inline(always)]
fn lead<W: Word>(board: &Bitboards<W>) -> i32 {
    board.mover.count() as i32 - board.enemy.count() as i32
}

#[inline(always)]
fn as_seen_by(side: Side, lead: i32) -> i32 {
    if side.is_top() { lead } else { -lead }
}

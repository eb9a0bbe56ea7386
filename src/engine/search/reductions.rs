//! Which moves a search under `nodes` or `time` follows less deeply, and which more.
//!
//! Every test here counts moves or pieces, so none assumes a script's scale. The numbers were
//! chosen by matches.

use super::margins::Margins;
use crate::board::{Side, Word};
use crate::games::{Bitboards, Step};

/// A late move loses a ply, and one more for each of these that its lateness reaches: its place in
/// the order, times the depth.
const LATENESS: [usize; 3] = [20, 60, usize::MAX];
/// A search that has margins orders its moves better, and so can afford to reduce more.
const LATENESS_WITH_MARGINS: [usize; 3] = [6, 18, 45];

#[derive(Clone, Copy)]
pub struct Reductions {
    /// How many more pieces the top side has at the root.
    top_lead: i32,
    /// Nothing until the search has measured a piece's value.
    pub margins: Option<Margins>,
}

/// The depths to which a move's position is searched.
#[derive(Clone, Copy)]
pub struct DepthsBelow {
    pub full: u32,
    /// That of the first try.
    pub reduced: u32,
}

impl DepthsBelow {
    #[inline(always)]
    pub fn exactly(depth: u32) -> Self {
        Self { full: depth, reduced: depth }
    }
}

impl Reductions {
    pub fn new<W: Word>(root: &Bitboards<W>, margins: Option<Margins>) -> Self {
        Self { top_lead: as_seen_by(root.turn, lead(root)), margins }
    }

    /// The pieces that the mover has gained, on balance, since the root.
    #[inline(always)]
    pub fn material_swing<W: Word>(self, board: &Bitboards<W>) -> i32 {
        lead(board) - as_seen_by(board.turn, self.top_lead)
    }

    /// For a step that comes after `tried` others have failed, at a `depth` of at least 1.
    #[inline(always)]
    pub fn depths_below<W: Word>(
        self,
        board: &Bitboards<W>,
        step: &Step<W>,
        tried: usize,
        depth: u32,
    ) -> DepthsBelow {
        let full = depth - 1;
        if !step.captured.is_empty() {
            // A recapture costs no depth, or an exchange would push the rest beyond the horizon.
            let is_extended = self.margins.is_some() && self.material_swing(board) < 0;
            return DepthsBelow::exactly(full + u32::from(is_extended));
        }
        if depth < 3 || tried == 0 {
            return DepthsBelow::exactly(full);
        }
        let stages = if self.margins.is_some() { LATENESS_WITH_MARGINS } else { LATENESS };
        let lateness = tried * depth as usize;
        let reduction = 1 + stages.iter().filter(|&&stage| lateness >= stage).count() as u32;
        DepthsBelow { full, reduced: full.saturating_sub(reduction).max(1) }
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

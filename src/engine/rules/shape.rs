//! The shifts and masks of a draughts board.

use crate::board::{Geometry, Side, Word};

pub trait Shape: Copy + Send + 'static {
    type Word: Word;

    fn stride(&self) -> u32;
    fn playable(&self) -> Self::Word;
    fn far_row(&self, side: Side) -> Self::Word;
}

/// 8×8, whose shifts and masks are constants.
#[derive(Clone, Copy)]
pub struct StandardShape;

impl Shape for StandardShape {
    type Word = u64;

    #[inline(always)]
    fn stride(&self) -> u32 {
        8
    }

    #[inline(always)]
    fn playable(&self) -> u64 {
        0x55aa_55aa_55aa_55aa
    }

    #[inline(always)]
    fn far_row(&self, side: Side) -> u64 {
        if side.is_top() { 0x55 << 56 } else { 0xaa }
    }
}

#[derive(Clone, Copy)]
pub struct AnyShape<W> {
    stride: u32,
    playable: W,
    far_rows: [W; 2],
}

impl<W: Word> AnyShape<W> {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            stride: geometry.stride(),
            playable: W::narrow(geometry.playable()),
            far_rows: Side::BOTH.map(|side| W::narrow(geometry.far_row(side))),
        }
    }
}

impl<W: Word> Shape for AnyShape<W> {
    type Word = W;

    #[inline(always)]
    fn stride(&self) -> u32 {
        // Changes nothing, but shows the optimiser that a step never shifts by a whole limb.
        self.stride.clamp(2, 16)
    }

    #[inline(always)]
    fn playable(&self) -> W {
        self.playable
    }

    #[inline(always)]
    fn far_row(&self, side: Side) -> W {
        self.far_rows[side.index()]
    }
}

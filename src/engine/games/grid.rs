//! The shifts and masks of a board, in the word that a game holds its pieces in.
//!
//! The whole search is compiled again for each grid that a game uses, so a game should use few:
//! a [`FixedGrid`] for its usual board, and one [`AnyGrid`] that is wide enough for the rest.

use std::marker::PhantomData;
use std::panic::RefUnwindSafe;

use super::Bitboards;
use crate::board::{BoardSize, Geometry, Side, Word};

pub trait Grid: Copy + Send + Sync + RefUnwindSafe + 'static {
    type Word: Word;

    /// Bits from one row to the next.
    fn stride(&self) -> u32;
    fn playable(&self) -> Self::Word;
    fn far_row(&self, side: Side) -> Self::Word;
    /// Every square but those of the first column.
    fn off_left_edge(&self) -> Self::Word;
    /// Every square but those of the last column.
    fn off_right_edge(&self) -> Self::Word;

    #[inline(always)]
    fn vacant(&self, board: &Bitboards<Self::Word>) -> Self::Word {
        self.playable() ^ board.mover ^ board.enemy
    }

    /// The bits from a square to the one ahead of it, for `side`.
    #[inline(always)]
    fn forward(&self, side: Side) -> i32 {
        if side.is_top() { self.stride() as i32 } else { -(self.stride() as i32) }
    }

    /// Some squares moved one row ahead for `side`. Those of its far row leave the board, but may
    /// stay in the word.
    #[inline(always)]
    fn ahead(&self, squares: Self::Word, side: Side) -> Self::Word {
        if side.is_top() { squares << self.stride() } else { squares >> self.stride() }
    }
}

/// One board, whose shifts and masks are constants. `DARK` is for a game on the dark squares.
#[derive(Clone, Copy)]
pub struct FixedGrid<W, const COLUMNS: u8, const ROWS: u8, const DARK: bool = false>(
    PhantomData<W>,
);

impl<W, const COLUMNS: u8, const ROWS: u8, const DARK: bool> FixedGrid<W, COLUMNS, ROWS, DARK> {
    const SIZE: BoardSize = BoardSize { columns: COLUMNS, rows: ROWS };
    const GEOMETRY: Geometry = Geometry::new(Self::SIZE, DARK);

    /// This grid, if the board is of its size.
    pub fn of(geometry: &Geometry) -> Option<Self> {
        (geometry.size() == Self::SIZE).then_some(Self(PhantomData))
    }
}

impl<W: Word, const COLUMNS: u8, const ROWS: u8, const DARK: bool> Grid
    for FixedGrid<W, COLUMNS, ROWS, DARK>
{
    type Word = W;

    #[inline(always)]
    fn stride(&self) -> u32 {
        const { Self::GEOMETRY.stride() }
    }

    #[inline(always)]
    fn playable(&self) -> W {
        W::narrow(const { Self::GEOMETRY.playable() })
    }

    #[inline(always)]
    fn far_row(&self, side: Side) -> W {
        let top = W::narrow(const { Self::GEOMETRY.far_row(Side::Top) });
        let bottom = W::narrow(const { Self::GEOMETRY.far_row(Side::Bottom) });
        if side.is_top() { top } else { bottom }
    }

    #[inline(always)]
    fn off_left_edge(&self) -> W {
        self.playable() ^ W::narrow(const { Self::GEOMETRY.column(0) })
    }

    #[inline(always)]
    fn off_right_edge(&self) -> W {
        self.playable() ^ W::narrow(const { Self::GEOMETRY.column(COLUMNS as u32 - 1) })
    }
}

/// Any board that fits the word.
#[derive(Clone, Copy)]
pub struct AnyGrid<W> {
    stride: u32,
    playable: W,
    far_rows: [W; 2],
    off_left_edge: W,
    off_right_edge: W,
}

impl<W: Word> AnyGrid<W> {
    pub fn new(geometry: &Geometry) -> Self {
        assert!(geometry.limbs() <= W::EMPTY.limbs().count(), "the board fits the word");
        let off_column = |col| W::narrow(geometry.playable() ^ geometry.column(col));
        Self {
            stride: geometry.stride(),
            playable: W::narrow(geometry.playable()),
            far_rows: Side::BOTH.map(|side| W::narrow(geometry.far_row(side))),
            off_left_edge: off_column(0),
            off_right_edge: off_column(geometry.columns() - 1),
        }
    }
}

impl<W: Word> Grid for AnyGrid<W> {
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

    #[inline(always)]
    fn off_left_edge(&self) -> W {
        self.off_left_edge
    }

    #[inline(always)]
    fn off_right_edge(&self) -> W {
        self.off_right_edge
    }
}

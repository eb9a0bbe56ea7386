//! Hexapawn on bitboards.

use super::{BitboardGame, Bitboards, MoveSink, Step};
use crate::board::{Geometry, Side, Square, Word};

#[derive(Clone, Copy)]
pub struct Hexapawn<W> {
    size: u32,
    playable: W,
    off_left_edge: W,
    off_right_edge: W,
    far_rows: [W; 2],
}

impl<W: Word> Hexapawn<W> {
    pub fn new(geometry: &Geometry) -> Self {
        let off_column = |col| W::narrow(geometry.playable() ^ geometry.column(col));
        Self {
            size: geometry.size(),
            playable: W::narrow(geometry.playable()),
            off_left_edge: off_column(0),
            off_right_edge: off_column(geometry.size() - 1),
            far_rows: Side::BOTH.map(|side| W::narrow(geometry.far_row(side))),
        }
    }

    /// The squares one row ahead for `side`.
    #[inline(always)]
    fn ahead(&self, squares: W, side: Side) -> W {
        // The remainder shows the optimiser that this never shifts by a whole limb.
        if side.is_top() { squares << (self.size % 32) } else { squares >> (self.size % 32) }
    }

    /// The mover's pawns that can take to the left, take to the right, and step.
    #[inline(always)]
    fn movable(&self, board: &Bitboards<W>) -> [W; 3] {
        let back = board.turn.other();
        let facing_enemy = self.ahead(board.enemy, back);
        let facing_space = self.ahead(self.playable ^ board.mover ^ board.enemy, back);
        [
            board.mover & self.off_left_edge & (facing_enemy << 1),
            board.mover & self.off_right_edge & (facing_enemy >> 1),
            board.mover & facing_space,
        ]
    }

    /// Each of `pawns` moved one row on and `sideways`, which is a capture unless it is 0.
    #[inline(always)]
    fn advance(
        &self,
        pawns: W,
        side: Side,
        sideways: i32,
    ) -> impl Iterator<Item = Step<W>> + use<W> {
        let forward = if side.is_top() { self.size as i32 } else { -(self.size as i32) };
        pawns.squares().map(move |from| {
            let to = Square::from_bit(from.bit().wrapping_add_signed(forward + sideways));
            Step { from, to, captured: W::of(to).only_if(sideways != 0) }
        })
    }

    /// As `movable`, but none once a pawn has arrived.
    #[inline(always)]
    fn legal(&self, board: &Bitboards<W>) -> [W; 3] {
        let arrived = (board.enemy & self.far_row(board.turn.other()))
            | (board.mover & self.far_row(board.turn));
        if arrived.is_empty() { self.movable(board) } else { [W::EMPTY; 3] }
    }
}

impl<W: Word> BitboardGame for Hexapawn<W> {
    type Word = W;
    const MATERIAL_DECIDES: bool = false;

    #[inline(always)]
    fn has_move(&self, board: &Bitboards<W>) -> bool {
        let [left, right, straight] = self.legal(board);
        !(left | right | straight).is_empty()
    }

    #[inline(always)]
    fn must_capture(&self, _: &Bitboards<W>) -> bool {
        false
    }

    #[inline(always)]
    fn generate(&self, board: &Bitboards<W>, sink: &mut impl MoveSink<W>) {
        let [left, right, straight] = self.legal(board);
        self.advance(left, board.turn, -1).for_each(|step| sink.add(step));
        self.advance(right, board.turn, 1).for_each(|step| sink.add(step));
        self.advance(straight, board.turn, 0).for_each(|step| sink.add(step));
    }

    #[inline(always)]
    fn steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W> {
        let [.., straight] = self.legal(board);
        self.advance(straight, board.turn, 0)
    }

    #[inline(always)]
    fn back_steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> {
        let vacant = self.playable ^ board.mover ^ board.enemy;
        self.advance(board.enemy & self.ahead(vacant, board.turn.other()), board.turn, 0)
    }

    #[inline(always)]
    fn count(&self, board: &Bitboards<W>) -> u64 {
        let [left, right, straight] = self.legal(board);
        (left.count() + right.count() + straight.count()).into()
    }

    #[inline(always)]
    fn play(&self, board: &Bitboards<W>, step: Step<W>) -> Bitboards<W> {
        Bitboards {
            mover: board.enemy ^ step.captured,
            enemy: board.mover ^ W::of(step.from) ^ W::of(step.to),
            kings: W::EMPTY,
            turn: board.turn.other(),
        }
    }

    #[inline(always)]
    fn jumpers(&self, board: &Bitboards<W>) -> W {
        let [left, right, _] = self.movable(board);
        left | right
    }

    #[inline(always)]
    fn far_row(&self, side: Side) -> W {
        self.far_rows[side.index()]
    }
}

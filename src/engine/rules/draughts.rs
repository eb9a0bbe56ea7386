//! English draughts on bitboards.
//!
//! A diagonal step is a shift by the stride plus or minus one. One that leaves the board lands on
//! a bit that is not playable, so masking with the vacant or enemy squares is the only edge test.

use super::shape::Shape;
use super::{BitboardGame, Bitboards, Captures, MoveSink, Step};
use crate::board::{Side, Square, Word};

#[derive(Clone, Copy)]
pub struct Draughts<S> {
    shape: S,
    captures: Captures,
}

/// What stays the same along one piece's jumps.
struct Jump<W> {
    from: Square,
    down: bool,
    up: bool,
    enemies: W,
    vacant: W,
}

struct Tally(u64);

impl<W> MoveSink<W> for Tally {
    fn add(&mut self, _: Step<W>) {
        self.0 += 1;
    }
}

impl<W: Word, S: Shape<Word = W>> Draughts<S> {
    pub fn new(shape: S, captures: Captures) -> Self {
        Self { shape, captures }
    }

    #[inline(always)]
    fn diagonals(&self) -> [u32; 2] {
        [self.shape.stride() - 1, self.shape.stride() + 1]
    }

    #[inline(always)]
    fn vacant(&self, board: &Bitboards<W>) -> W {
        self.shape.playable() ^ board.mover ^ board.enemy
    }

    /// The mover's pieces that may go down the board, and those that may go up.
    #[inline(always)]
    fn headings(board: &Bitboards<W>) -> (W, W) {
        let men = board.mover & !board.kings;
        let top_men = men.only_if(board.turn.is_top());
        (board.mover ^ men ^ top_men, board.mover ^ top_men)
    }

    #[inline(always)]
    fn can_step(&self, board: &Bitboards<W>) -> bool {
        let ((down, up), [short, long]) = (Self::headings(board), self.diagonals());
        !(((down << short) | (down << long) | (up >> short) | (up >> long)) & self.vacant(board))
            .is_empty()
    }

    /// Where plain steps can land: forwards, then backwards. A step to the right is marked on the
    /// unplayable square before its end, so that one word, and one loop, holds both diagonals.
    #[inline(always)]
    fn step_marks(&self, board: &Bitboards<W>) -> [W; 2] {
        let ((down, up), vacant) = (Self::headings(board), self.vacant(board));
        let [short, long] = self.diagonals();
        let below = ((down << short) & vacant) | (((down << long) & vacant) >> 1);
        let above = ((up >> long) & vacant) | (((up >> short) & vacant) >> 1);
        let swap = (below ^ above).only_if(!board.turn.is_top());
        [below ^ swap, above ^ swap]
    }

    /// Which of the pieces going `down` or `up` can jump one of `enemies`.
    #[inline(always)]
    fn able_to_jump(&self, (down, up): (W, W), enemies: W, vacant: W) -> W {
        let [short, long] = self.diagonals();
        let below = |by| ((vacant >> by) & enemies) >> by;
        let above = |by| ((vacant << by) & enemies) << by;
        (down & (below(short) | below(long))) | (up & (above(short) | above(long)))
    }

    #[inline(always)]
    fn add_jumps(&self, board: &Bitboards<W>, jumpers: W, sink: &mut impl MoveSink<W>) {
        let (down, up) = Self::headings(board);
        for from in jumpers.squares() {
            let jump = Jump {
                from,
                down: down.contains(from),
                up: up.contains(from),
                enemies: board.enemy,
                // A king may come round to the square that it left.
                vacant: self.vacant(board) | W::of(from),
            };
            self.jump_from(&jump, from, W::EMPTY, sink);
        }
    }

    /// The moves of a side with no kings, counted without a loop unless a jump can go on.
    #[inline(always)]
    fn count_for_men(&self, board: &Bitboards<W>, ahead: impl Fn(W, u32) -> W) -> Option<u64> {
        let ([short, long], vacant) = (self.diagonals(), self.vacant(board));
        let stepped = |by| (ahead(board.mover, by) & vacant).count();
        let landed = |men, by| ahead(ahead(men, by) & board.enemy, by) & vacant;
        let (one, other) = (landed(board.mover, short), landed(board.mover, long));
        let jumps = one.count() + other.count();
        let may_step = (jumps == 0) | (self.captures == Captures::Optional);
        let moves = jumps + (stepped(short) + stepped(long)) * u32::from(may_step);
        (landed(one | other, short) | landed(one | other, long)).is_empty().then_some(moves.into())
    }

    #[inline(always)]
    fn count_by_paths(&self, board: &Bitboards<W>) -> u64 {
        let jumpers = self.jumpers(board);
        let mut jumps = Tally(0);
        if !jumpers.is_empty() {
            self.add_jumps(board, jumpers, &mut jumps);
            if self.captures == Captures::Forced {
                return jumps.0;
            }
        }
        let [forwards, backwards] = self.step_marks(board);
        jumps.0 + u64::from(forwards.count() + backwards.count())
    }

    /// Out of line, so that the first jump, which is the usual case, can be inlined.
    #[inline(never)]
    fn jump_on(&self, jump: &Jump<W>, square: Square, captured: W, sink: &mut impl MoveSink<W>) {
        self.jump_from(jump, square, captured, sink);
    }

    /// Follows every jump from `square`, of which there is at least one, to its end.
    #[inline(always)]
    fn jump_from(&self, jump: &Jump<W>, square: Square, captured: W, sink: &mut impl MoveSink<W>) {
        let at = W::of(square);
        let enemies = jump.enemies ^ captured;
        let (down, up) = (at.only_if(jump.down), at.only_if(jump.up));
        let [short, long] = self.diagonals();
        let below = |by| (down << by) & enemies & (jump.vacant >> by);
        let above = |by| (up >> by) & enemies & (jump.vacant << by);
        for over in (below(short) | below(long) | above(short) | above(long)).squares() {
            let to = Square::from_bit(2 * over.bit() - square.bit());
            let (landed, victim) = (W::of(to), W::of(over));
            let headings = (landed.only_if(jump.down), landed.only_if(jump.up));
            sink.land(to);
            if self.able_to_jump(headings, enemies ^ victim, jump.vacant).is_empty() {
                sink.add(Step { from: jump.from, to, captured: captured | victim });
            } else {
                self.jump_on(jump, to, captured | victim, sink);
            }
            sink.back_up();
        }
    }
}

impl<W: Word, S: Shape<Word = W>> BitboardGame for Draughts<S> {
    type Word = W;
    const MATERIAL_DECIDES: bool = true;

    #[inline(always)]
    fn has_move(&self, board: &Bitboards<W>) -> bool {
        self.can_step(board) || !self.jumpers(board).is_empty()
    }

    #[inline(always)]
    fn must_capture(&self, board: &Bitboards<W>) -> bool {
        !self.jumpers(board).is_empty()
            && (self.captures == Captures::Forced || !self.can_step(board))
    }

    #[inline(always)]
    fn generate(&self, board: &Bitboards<W>, sink: &mut impl MoveSink<W>) {
        let jumpers = self.jumpers(board);
        if !jumpers.is_empty() {
            self.add_jumps(board, jumpers, sink);
            if self.captures == Captures::Forced {
                return;
            }
        }
        for step in self.steps(board) {
            sink.add(step);
        }
    }

    #[inline(always)]
    fn steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, S> {
        let [mut marks, mut backwards] = self.step_marks(board);
        let (playable, stride) = (self.shape.playable(), self.shape.stride() as i32);
        let mut row_back = if board.turn.is_top() { -stride } else { stride };
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if marks.is_empty() {
                    if backwards.is_empty() {
                        return None;
                    }
                    (marks, backwards, row_back) = (backwards, W::EMPTY, -row_back);
                }
                let mark = marks.first();
                marks = marks.without_first();
                let rightwards = u32::from(!playable.contains(mark));
                let from = (mark.bit() + 1 - rightwards).wrapping_add_signed(row_back);
                let to = Square::from_bit(mark.bit() + rightwards);
                Some(Step { from: Square::from_bit(from), to, captured: W::EMPTY })
            },
        )
    }

    #[inline(always)]
    fn back_steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> {
        // The enemy's men go backwards if they go the mover's way.
        self.steps(&Bitboards { mover: board.enemy, enemy: board.mover, ..*board })
    }

    #[inline(always)]
    fn count(&self, board: &Bitboards<W>) -> u64 {
        let in_bulk = match ((board.mover & board.kings).is_empty(), board.turn) {
            (true, Side::Top) => self.count_for_men(board, W::shl),
            (true, Side::Bottom) => self.count_for_men(board, W::shr),
            (false, _) => None,
        };
        in_bulk.unwrap_or_else(
            #[inline(always)]
            || self.count_by_paths(board),
        )
    }

    #[inline(always)]
    fn play(&self, board: &Bitboards<W>, step: Step<W>) -> Bitboards<W> {
        let (from, to) = (W::of(step.from), W::of(step.to));
        let was_king = !(board.kings & from).is_empty();
        let crown = to.only_if(was_king) | (to & self.shape.far_row(board.turn));
        Bitboards {
            mover: board.enemy ^ step.captured,
            enemy: board.mover ^ from ^ to,
            kings: (board.kings & !(from | step.captured)) | crown,
            turn: board.turn.other(),
        }
    }

    #[inline(always)]
    fn jumpers(&self, board: &Bitboards<W>) -> W {
        self.able_to_jump(Self::headings(board), board.enemy, self.vacant(board))
    }

    #[inline(always)]
    fn far_row(&self, side: Side) -> W {
        self.shape.far_row(side)
    }
}

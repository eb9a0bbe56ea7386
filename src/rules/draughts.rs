//! English draughts on bitboards.
//!
//! A diagonal step is a shift by the stride plus or minus one. One that leaves the board lands on
//! a bit that is not playable, so masking with the vacant or enemy squares is the only edge test.

use super::{Board, Captures, Game, Sink, State, Step};
use crate::board::{Geometry, Side, Square, Word};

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

impl<W> Sink<W> for Tally {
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
    fn vacant(&self, board: &Board<W>) -> W {
        self.shape.playable() ^ board.mover ^ board.waiter
    }

    /// The mover's pieces that may go down the board, and those that may go up.
    #[inline(always)]
    fn headings(board: &Board<W>) -> (W, W) {
        let men = board.mover & !board.kings;
        let top_men = men.only_if(board.turn.is_top());
        (board.mover ^ men ^ top_men, board.mover ^ top_men)
    }

    /// Where plain steps can land: down each diagonal, then up each.
    #[inline(always)]
    fn step_targets(&self, board: &Board<W>) -> [W; 4] {
        let ((down, up), vacant) = (Self::headings(board), self.vacant(board));
        let [short, long] = self.diagonals();
        [
            (down << short) & vacant,
            (down << long) & vacant,
            (up >> short) & vacant,
            (up >> long) & vacant,
        ]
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
    fn add_steps(&self, board: &Board<W>, sink: &mut impl Sink<W>) {
        let [short, long] = self.diagonals().map(|by| by as i32);
        let [down_short, down_long, up_short, up_long] = self.step_targets(board);
        let mut add = |targets: W, back: i32| {
            for to in targets.squares() {
                let from = Square::from_bit(to.bit().wrapping_add_signed(back));
                sink.add(Step { from, to, captured: W::EMPTY });
            }
        };
        add(down_short, -short);
        add(down_long, -long);
        add(up_short, short);
        add(up_long, long);
    }

    fn add_jumps(&self, board: &Board<W>, jumpers: W, sink: &mut impl Sink<W>) {
        let (down, up) = Self::headings(board);
        for from in jumpers.squares() {
            let jump = Jump {
                from,
                down: down.contains(from),
                up: up.contains(from),
                enemies: board.waiter,
                // A king may come round to the square that it left.
                vacant: self.vacant(board) | W::of(from),
            };
            self.jump_on(&jump, W::of(from), W::EMPTY, sink);
        }
    }

    /// Follows every jump from `at`, of which there is at least one, to its end.
    fn jump_on(&self, jump: &Jump<W>, at: W, captured: W, sink: &mut impl Sink<W>) {
        let enemies = jump.enemies ^ captured;
        let (down, up) = (at.only_if(jump.down), at.only_if(jump.up));
        let [short, long] = self.diagonals();
        let below = |by| (down << by) & enemies & (jump.vacant >> by);
        let above = |by| (up >> by) & enemies & (jump.vacant << by);
        for over in (below(short) | below(long) | above(short) | above(long)).squares() {
            let to = Square::from_bit(2 * over.bit() - at.first().bit());
            let (landed, victim) = (W::of(to), W::of(over));
            let headings = (landed.only_if(jump.down), landed.only_if(jump.up));
            sink.land(to);
            if self.able_to_jump(headings, enemies ^ victim, jump.vacant).is_empty() {
                sink.add(Step { from: jump.from, to, captured: captured | victim });
            } else {
                self.jump_on(jump, landed, captured | victim, sink);
            }
            sink.back_up();
        }
    }
}

impl<W: Word, S: Shape<Word = W>> Game for Draughts<S> {
    type Word = W;

    #[inline(always)]
    fn state(&self, board: &Board<W>) -> State {
        let [a, b, c, d] = self.step_targets(board);
        match (self.jumpers(board).is_empty(), (a | b | c | d).is_empty()) {
            (true, false) => State::Free,
            (true, true) => State::Lost,
            (false, false) if self.captures == Captures::Optional => State::Free,
            (false, _) => State::MustCapture,
        }
    }

    #[inline(always)]
    fn generate(&self, board: &Board<W>, sink: &mut impl Sink<W>) {
        let jumpers = self.jumpers(board);
        if !jumpers.is_empty() {
            self.add_jumps(board, jumpers, sink);
            if self.captures == Captures::Forced {
                return;
            }
        }
        self.add_steps(board, sink);
    }

    #[inline(always)]
    fn count(&self, board: &Board<W>) -> u64 {
        let jumpers = self.jumpers(board);
        let mut jumps = Tally(0);
        if !jumpers.is_empty() {
            self.add_jumps(board, jumpers, &mut jumps);
            if self.captures == Captures::Forced {
                return jumps.0;
            }
        }
        let [a, b, c, d] = self.step_targets(board);
        jumps.0 + u64::from(a.count() + b.count() + c.count() + d.count())
    }

    #[inline(always)]
    fn play(&self, board: &Board<W>, step: Step<W>) -> Board<W> {
        let (from, to) = (W::of(step.from), W::of(step.to));
        let was_king = !(board.kings & from).is_empty();
        let crown = to.only_if(was_king) | (to & self.shape.far_row(board.turn));
        Board {
            mover: board.waiter ^ step.captured,
            waiter: board.mover ^ from ^ to,
            kings: (board.kings & !(from | step.captured)) | crown,
            turn: board.turn.other(),
        }
    }

    #[inline(always)]
    fn jumpers(&self, board: &Board<W>) -> W {
        self.able_to_jump(Self::headings(board), board.waiter, self.vacant(board))
    }

    #[inline(always)]
    fn far_row(&self, side: Side) -> W {
        self.shape.far_row(side)
    }
}

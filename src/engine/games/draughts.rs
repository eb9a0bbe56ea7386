//! English draughts: men move and jump forwards, kings both ways, and any capture may be chosen.
//!
//! A diagonal step is a shift by the stride plus or minus one. One that leaves the board lands on
//! a bit that is not playable, so masking with the vacant or enemy squares is the only edge test.

use plylab_common::limits;

use super::bitboards::ForEach;
use super::{
    AnyGrid, BitboardGame, Bitboards, Captures, FixedGrid, Formula, FormulaBoard, GameVisitor,
    Grid, MoveFormulas, MoveSink, PdnType, Properties, Sizes, Start, Step,
};
use crate::board::{Geometry, Side, Square, Squares, Word};

pub const PROPERTIES: Properties = Properties {
    sizes: Sizes::square(4..=limits::BOARD_SIZE, 8),
    dark_squares_only: true,
    start: Start::Rows { usual: |rows| (rows - 2) / 2, most: |rows| (rows - 1) / 2 },
    white: Side::Bottom,
    has_kings: true,
    has_rule_options: true,
    positions_repeat: true,
    material_decides: true,
    moves_per_cell: 0.7,
    pdn_types: &[PdnType { number: 21, size: 8, names_squares: false, two_points: false }],
    has_endgame_tables: true,
    has_java_environment: true,
    formulas,
    ..Properties::PLAIN
};

pub fn dispatch<V: GameVisitor>(geometry: &Geometry, captures: Captures, visitor: V) -> V::Output {
    match (FixedGrid::<u64, 8, 8, true>::of(geometry), geometry.limbs()) {
        (Some(grid), _) => visitor.visit(Draughts { grid, captures }),
        (None, 1) => visitor.visit(Draughts { grid: AnyGrid::<u64>::new(geometry), captures }),
        (None, 2) => visitor.visit(Draughts { grid: AnyGrid::<u128>::new(geometry), captures }),
        (None, _) => visitor.visit(Draughts { grid: AnyGrid::<Squares>::new(geometry), captures }),
    }
}

fn formulas(board: &FormulaBoard<'_>) -> MoveFormulas {
    let (own, kings, ahead) = (&board.own, &board.own_kings, board.ahead);
    let headings =
        [(own, (ahead, -1)), (own, (ahead, 1)), (kings, (-ahead, -1)), (kings, (-ahead, 1))];
    let jumpers = Formula::union(headings.map(|(pieces, way)| board.jumping(pieces, way)));
    MoveFormulas {
        moves: headings.map(|(pieces, way)| board.moves(pieces, &board.vacant, way)).into(),
        exceptions: jumpers.clone(),
        jumpers,
    }
}

#[derive(Clone, Copy)]
struct Draughts<G> {
    grid: G,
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

impl<W: Word, G: Grid<Word = W>> Draughts<G> {
    #[inline(always)]
    fn diagonals(&self) -> [u32; 2] {
        [self.grid.stride() - 1, self.grid.stride() + 1]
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
        !(((down << short) | (down << long) | (up >> short) | (up >> long))
            & self.grid.vacant(board))
        .is_empty()
    }

    /// Where plain steps can land: forwards, then backwards. A step to the right is marked on the
    /// unplayable square before its end, so that one word, and one loop, holds both diagonals.
    #[inline(always)]
    fn step_marks(&self, board: &Bitboards<W>) -> [W; 2] {
        let ((down, up), vacant) = (Self::headings(board), self.grid.vacant(board));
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
                vacant: self.grid.vacant(board) | W::of(from),
            };
            self.jump_from(&jump, from, W::EMPTY, sink);
        }
    }

    /// The moves of a side with no kings, counted without a loop unless a jump can go on.
    #[inline(always)]
    fn count_for_men(&self, board: &Bitboards<W>, ahead: impl Fn(W, u32) -> W) -> Option<u64> {
        let ([short, long], vacant) = (self.diagonals(), self.grid.vacant(board));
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
        let mut jumps = 0;
        if !jumpers.is_empty() {
            self.add_jumps(board, jumpers, &mut ForEach(|_| jumps += 1));
            if self.captures == Captures::Forced {
                return jumps;
            }
        }
        let [forwards, backwards] = self.step_marks(board);
        jumps + u64::from(forwards.count() + backwards.count())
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

impl<W: Word, G: Grid<Word = W>> BitboardGame for Draughts<G> {
    type Word = W;
    const PROPERTIES: &'static Properties = &PROPERTIES;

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
    fn steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, G> {
        let [mut marks, mut backwards] = self.step_marks(board);
        let (playable, stride) = (self.grid.playable(), self.grid.stride() as i32);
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
        self.steps(&Bitboards { turn: board.turn, ..board.passed() })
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
        board.after_crowning_step(step, self.goal(board.turn))
    }

    #[inline(always)]
    fn jumpers(&self, board: &Bitboards<W>) -> W {
        self.able_to_jump(Self::headings(board), board.enemy, self.grid.vacant(board))
    }

    #[inline(always)]
    fn goal(&self, side: Side) -> W {
        self.grid.far_row(side)
    }
}

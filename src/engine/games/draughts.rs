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

/// A set of squares for each of the four directions: the short shift, then the long.
#[derive(Clone, Copy)]
struct Diagonals<W> {
    down: [W; 2],
    up: [W; 2],
}

impl<W: Word> Diagonals<W> {
    /// Keeps only the squares of `down` in the sets that go down, and of `up` in the others.
    #[inline(always)]
    fn within(self, down: W, up: W) -> Self {
        Self {
            down: [self.down[0] & down, self.down[1] & down],
            up: [self.up[0] & up, self.up[1] & up],
        }
    }

    /// The union of the sets that go down, and of those that go up.
    #[inline(always)]
    fn halves(self) -> (W, W) {
        (self.down[0] | self.down[1], self.up[0] | self.up[1])
    }

    #[inline(always)]
    fn union(self) -> W {
        let (down, up) = self.halves();
        down | up
    }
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

    /// The squares next to the mover's pieces, along each diagonal that they may take.
    #[inline(always)]
    fn neighbours(&self, board: &Bitboards<W>) -> Diagonals<W> {
        let (down, up) = Self::headings(board);
        self.advance(Diagonals { down: [down; 2], up: [up; 2] })
    }

    /// Moves each set one square along its diagonal.
    #[inline(always)]
    fn advance(&self, Diagonals { down, up }: Diagonals<W>) -> Diagonals<W> {
        let [short, long] = self.diagonals();
        Diagonals { down: [down[0] << short, down[1] << long], up: [up[0] >> short, up[1] >> long] }
    }

    #[inline(always)]
    fn can_step(&self, board: &Bitboards<W>) -> bool {
        !(self.neighbours(board).union() & self.grid.vacant(board)).is_empty()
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

    /// The squares from which one of `enemies` could be jumped, whatever stands on them.
    #[inline(always)]
    fn takeoffs(&self, enemies: W, vacant: W) -> Diagonals<W> {
        let [short, long] = self.diagonals();
        let below = |by| ((vacant >> by) & enemies) >> by;
        let above = |by| ((vacant << by) & enemies) << by;
        Diagonals { down: [below(short), below(long)], up: [above(short), above(long)] }
    }

    /// Adds every capture, and says whether there was one.
    #[inline(always)]
    fn add_jumps(&self, board: &Bitboards<W>, sink: &mut impl MoveSink<W>) -> bool {
        let ((down, up), vacant) = (Self::headings(board), self.grid.vacant(board));
        let takeoffs = self.takeoffs(board.enemy, vacant);
        let (going_down, going_up) = takeoffs.halves();
        let jumpers = (going_down & down) | (going_up & up);
        for from in jumpers.squares() {
            let at = W::of(from);
            let (may_go_down, may_go_up) = (down.contains(from), up.contains(from));
            // A second jump can use neither the first victim nor the square that was left, so the
            // board as it stands says whether there is one.
            let onwards = going_down.only_if(may_go_down) | going_up.only_if(may_go_up);
            for over in self.advance(takeoffs.within(at & down, at & up)).union().squares() {
                let to = Square::from_bit(2 * over.bit() - from.bit());
                sink.land(to);
                if onwards.contains(to) {
                    // A king may come round to the square that it left.
                    let (enemies, vacant) = (board.enemy, vacant | at);
                    let jump = Jump { from, down: may_go_down, up: may_go_up, enemies, vacant };
                    self.jump_on(&jump, to, W::of(over), sink);
                } else {
                    sink.add(Step { from, to, captured: W::of(over) });
                }
                sink.back_up();
            }
        }
        !jumpers.is_empty()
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
        let mut jumps = 0;
        if self.add_jumps(board, &mut ForEach(|_| jumps += 1)) && self.captures == Captures::Forced
        {
            return jumps;
        }
        let [forwards, backwards] = self.step_marks(board);
        jumps + u64::from(forwards.count() + backwards.count())
    }

    /// Follows every jump from `square` to its end. It is out of line, since most captures have
    /// only their first jump.
    #[inline(never)]
    fn jump_on(&self, jump: &Jump<W>, square: Square, captured: W, sink: &mut impl MoveSink<W>) {
        let (at, takeoffs) = (W::of(square), self.takeoffs(jump.enemies ^ captured, jump.vacant));
        let own = takeoffs.within(at.only_if(jump.down), at.only_if(jump.up));
        let victims = self.advance(own).union();
        if victims.is_empty() {
            sink.add(Step { from: jump.from, to: square, captured });
        }
        for over in victims.squares() {
            let to = Square::from_bit(2 * over.bit() - square.bit());
            sink.land(to);
            self.jump_on(jump, to, captured | W::of(over), sink);
            sink.back_up();
        }
    }
}

impl<W: Word, G: Grid<Word = W>> BitboardGame for Draughts<G> {
    type Word = W;
    const PROPERTIES: &'static Properties = &PROPERTIES;

    #[inline(always)]
    fn has_move(&self, board: &Bitboards<W>) -> bool {
        self.can_step(board) || self.can_capture(board)
    }

    /// This shares most of its work with `can_step`, as finding the jumpers would not.
    #[inline(always)]
    fn can_capture(&self, board: &Bitboards<W>) -> bool {
        let landings = self.advance(self.neighbours(board).within(board.enemy, board.enemy));
        !(landings.union() & self.grid.vacant(board)).is_empty()
    }

    #[inline(always)]
    fn must_capture(&self, board: &Bitboards<W>) -> bool {
        self.can_capture(board) && (self.captures == Captures::Forced || !self.can_step(board))
    }

    #[inline(always)]
    fn generate(&self, board: &Bitboards<W>, sink: &mut impl MoveSink<W>) {
        if self.add_jumps(board, sink) && self.captures == Captures::Forced {
            return;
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
    fn has_step(&self, board: &Bitboards<W>, Step { from, to, .. }: Step<W>) -> bool {
        let (down, up) = Self::headings(board);
        let pieces = if to.bit() > from.bit() { down } else { up };
        pieces.contains(from) & self.grid.vacant(board).contains(to)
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
        let (down, up) = Self::headings(board);
        let (going_down, going_up) = self.takeoffs(board.enemy, self.grid.vacant(board)).halves();
        (going_down & down) | (going_up & up)
    }

    #[inline(always)]
    fn goal(&self, side: Side) -> W {
        self.grid.far_row(side)
    }
}

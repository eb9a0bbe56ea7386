//! International draughts: men capture backwards too, kings fly, and the most pieces must be taken.
//!
//! As in English draughts, a diagonal step that leaves the board lands on a bit that is not
//! playable, so masking with the vacant or enemy squares is the only edge test.

use smallvec::SmallVec;

use super::{
    AnyGrid, BitboardGame, Bitboards, Captures, FixedGrid, Formula, FormulaBoard, GameVisitor,
    Grid, MoveFormulas, MoveSink, PdnType, Properties, Sizes, Step, draughts,
};
use crate::board::{Corner, Geometry, Side, Square, Squares, Word};

pub const PROPERTIES: Properties = Properties {
    sizes: Sizes::even(6..=12, 10),
    first_mover: Side::Bottom,
    a1: Some(Corner::BottomLeft),
    must_take_most: true,
    quiet_plies: 50,
    moves_per_cell: 0.6,
    pdn_types: &[
        PdnType { number: 20, size: 10, names_squares: false, two_points: true },
        // The Brazilian game, and the Canadian.
        PdnType { number: 26, size: 8, names_squares: true, two_points: false },
        PdnType { number: 27, size: 12, names_squares: false, two_points: true },
    ],
    has_java_environment: false,
    formulas,
    ..draughts::PROPERTIES
};

pub fn dispatch<V: GameVisitor>(geometry: &Geometry, captures: Captures, visitor: V) -> V::Output {
    match FixedGrid::<u128, 10, 10, true>::of(geometry) {
        Some(grid) => visitor.visit(International { grid, captures }),
        None => visitor.visit(International { grid: AnyGrid::<Squares>::new(geometry), captures }),
    }
}

fn formulas(board: &FormulaBoard<'_>) -> MoveFormulas {
    let diagonals = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
    let adjacent = Formula::union(diagonals.map(|diagonal| board.jumping(&board.own, diagonal)));
    let from_afar = |diagonal| {
        // The empty squares from which a victim can be reached, a square further off each time.
        let nearest = board.jumping(&board.vacant, diagonal);
        let run_up = (4..board.geometry.rows())
            .fold(nearest, |run_up, _| run_up.or(&board.facing(&board.vacant, &run_up, diagonal)));
        board.facing(&board.own_kings, &run_up, diagonal)
    };
    let forwards = |cols| board.moves(&board.own, &board.vacant, (board.ahead, cols));
    MoveFormulas {
        jumpers: adjacent.or(&Formula::union(diagonals.map(from_afar))),
        moves: vec![forwards(-1), forwards(1)],
        exceptions: adjacent.or(&board.own_kings),
    }
}

#[derive(Clone, Copy)]
struct International<G> {
    grid: G,
    captures: Captures,
}

/// What stays the same along one piece's jumps. Its victims are lifted only at the end, so they
/// never become vacant, and block its way.
struct Jump<W> {
    from: Square,
    enemies: W,
    vacant: W,
}

impl<W: Word, G: Grid<Word = W>> International<G> {
    /// The bits from a square to each of its four neighbours.
    #[inline(always)]
    fn diagonals(&self) -> [i32; 4] {
        let stride = self.grid.stride() as i32;
        [-stride - 1, -stride + 1, stride - 1, stride + 1]
    }

    /// The union of one set for each diagonal.
    #[inline(always)]
    fn along_any(&self, set: impl Fn(i32) -> W) -> W {
        let [a, b, c, d] = self.diagonals();
        set(a) | set(b) | set(c) | set(d)
    }

    /// The vacant squares that `kings` can fly to along one diagonal.
    #[inline(always)]
    fn flight(kings: W, by: i32, vacant: W) -> W {
        let (mut reached, mut next) = (W::EMPTY, kings.shifted(by) & vacant);
        while !next.is_empty() {
            reached = reached | next;
            next = next.shifted(by) & vacant;
        }
        reached
    }

    /// Where `men` land by jumping one of `enemies` along one diagonal.
    #[inline(always)]
    fn jumped(men: W, by: i32, enemies: W, vacant: W) -> W {
        (men.shifted(by) & enemies).shifted(by) & vacant
    }

    /// Where the mover's men can step to: on the left, and on the right.
    #[inline(always)]
    fn man_steps(&self, board: &Bitboards<W>) -> [W; 2] {
        let ahead = self.grid.ahead(board.mover & !board.kings, board.turn);
        let vacant = self.grid.vacant(board);
        [(ahead >> 1) & vacant, (ahead << 1) & vacant]
    }

    fn king_steps(&self, king: Square, vacant: W) -> W {
        self.along_any(|by| Self::flight(W::of(king), by, vacant))
    }

    #[inline(always)]
    fn steps_of_men(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, G> {
        let ([left, right], forward) = (self.man_steps(board), self.grid.forward(board.turn));
        let to_the_left = Step::each_onto(left, forward - 1, W::EMPTY);
        to_the_left.chain(Step::each_onto(right, forward + 1, W::EMPTY))
    }

    #[inline(always)]
    fn steps_of_kings(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, G> {
        let (game, vacant) = (*self, self.grid.vacant(board));
        (board.mover & board.kings).squares().flat_map(move |from| {
            let step = move |to| Step { from, to, captured: W::EMPTY };
            game.king_steps(from, vacant).squares().map(step)
        })
    }

    #[inline(always)]
    fn can_step(&self, board: &Bitboards<W>) -> bool {
        let ([left, right], kings) = (self.man_steps(board), board.mover & board.kings);
        !(left | right).is_empty()
            || !(self.along_any(|by| kings.shifted(by)) & self.grid.vacant(board)).is_empty()
    }

    #[inline(always)]
    fn may_step(&self, can_capture: bool) -> bool {
        !can_capture || self.captures == Captures::Optional
    }

    /// The mover's kings that can capture a piece that is not next to them.
    #[inline(never)]
    fn distant_jumpers(&self, board: &Bitboards<W>) -> W {
        let vacant = self.grid.vacant(board);
        let behind_run_ups = self.along_any(|by| {
            let victims = vacant.shifted(by) & board.enemy;
            Self::flight(victims, by, vacant).shifted(by)
        });
        behind_run_ups & board.mover & board.kings
    }

    /// Follows every capture to its end, however few pieces it takes.
    fn add_all_captures(&self, board: &Bitboards<W>, jumpers: W, sink: &mut impl MoveSink<W>) {
        for from in jumpers.squares() {
            // A piece may pass through, or end on, the square that it left.
            let vacant = self.grid.vacant(board) | W::of(from);
            let jump = Jump { from, enemies: board.enemy, vacant };
            if board.kings.contains(from) {
                self.king_jumps(&jump, from, W::EMPTY, sink);
            } else {
                self.man_jumps(&jump, from, W::EMPTY, sink);
            }
        }
    }

    fn man_jumps(&self, jump: &Jump<W>, at: Square, captured: W, sink: &mut impl MoveSink<W>) {
        let enemies = jump.enemies ^ captured;
        let landings = self.along_any(|by| Self::jumped(W::of(at), by, enemies, jump.vacant));
        if landings.is_empty() {
            sink.add(Step { from: jump.from, to: at, captured });
        }
        for to in landings.squares() {
            let victim = Square::from_bit((at.bit() + to.bit()) / 2);
            sink.land(to);
            self.man_jumps(jump, to, captured | W::of(victim), sink);
            sink.back_up();
        }
    }

    /// The nearest landing is tried first, so a move's first path is the one that PDN asks for.
    fn king_jumps(&self, jump: &Jump<W>, at: Square, captured: W, sink: &mut impl MoveSink<W>) {
        let mut is_finished = true;
        for by in self.diagonals() {
            let run_up = W::of(at) | Self::flight(W::of(at), by, jump.vacant);
            let victim = run_up.shifted(by) & (jump.enemies ^ captured);
            let mut landing = victim.shifted(by) & jump.vacant;
            while !landing.is_empty() {
                is_finished = false;
                sink.land(landing.first());
                self.king_jumps(jump, landing.first(), captured | victim, sink);
                sink.back_up();
                landing = landing.shifted(by) & jump.vacant;
            }
        }
        if is_finished {
            sink.add(Step { from: jump.from, to: at, captured });
        }
    }

    #[inline(never)]
    fn legal_captures(&self, board: &Bitboards<W>, jumpers: W) -> LongestCaptures<W> {
        let mut longest = LongestCaptures { victims: 0, moves: SmallVec::new() };
        self.add_all_captures(board, jumpers, &mut longest);
        longest
    }
}

impl<W: Word, G: Grid<Word = W>> BitboardGame for International<G> {
    type Word = W;
    const PROPERTIES: &'static Properties = &PROPERTIES;

    #[inline(always)]
    fn has_move(&self, board: &Bitboards<W>) -> bool {
        self.can_step(board) || !self.jumpers(board).is_empty()
    }

    /// These include the pieces that could capture, but not as many as another.
    #[inline(always)]
    fn jumpers(&self, board: &Bitboards<W>) -> W {
        let vacant = self.grid.vacant(board);
        let adjacent = self.along_any(|by| Self::jumped(vacant, by, board.enemy, board.mover));
        if (board.mover & board.kings).is_empty() {
            return adjacent;
        }
        adjacent | self.distant_jumpers(board)
    }

    #[inline(always)]
    fn steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, G> {
        self.steps_of_men(board).chain(self.steps_of_kings(board))
    }

    #[inline(always)]
    fn has_step(&self, board: &Bitboards<W>, Step { from, to, .. }: Step<W>) -> bool {
        let vacant = self.grid.vacant(board);
        if (board.mover & board.kings).contains(from) {
            return self.king_steps(from, vacant).contains(to);
        }
        let ahead = self.grid.ahead(board.mover & W::of(from), board.turn);
        (((ahead >> 1) | (ahead << 1)) & vacant).contains(to)
    }

    #[inline(always)]
    fn play(&self, board: &Bitboards<W>, step: Step<W>) -> Bitboards<W> {
        board.after_crowning_step(step, self.goal(board.turn))
    }

    /// The loops are plain ones, since the sink would not be inlined through `for_each`.
    #[inline(always)]
    fn generate(&self, board: &Bitboards<W>, sink: &mut impl MoveSink<W>) {
        let jumpers = self.jumpers(board);
        if !jumpers.is_empty() {
            for &step in &self.legal_captures(board, jumpers).moves {
                sink.add(step);
            }
        }
        if self.may_step(!jumpers.is_empty()) {
            for step in self.steps_of_men(board) {
                sink.add(step);
            }
            for step in self.steps_of_kings(board) {
                sink.add(step);
            }
        }
    }

    fn generate_paths(&self, board: &Bitboards<W>, sink: &mut impl MoveSink<W>) {
        let jumpers = self.jumpers(board);
        let victims = self.legal_captures(board, jumpers).victims;
        self.add_all_captures(board, jumpers, &mut CapturesOf { victims, sink: &mut *sink });
        if self.may_step(!jumpers.is_empty()) {
            self.steps(board).for_each(|step| sink.add(step));
        }
    }

    /// Men's moves are counted without a loop, unless a jump can go on.
    #[inline(always)]
    fn count(&self, board: &Bitboards<W>) -> u64 {
        let (vacant, kings) = (self.grid.vacant(board), board.mover & board.kings);
        let landed = |men, by| Self::jumped(men, by, board.enemy, vacant);
        let landings = self.along_any(|by| landed(board.mover, by));
        let mut moves = if landings.is_empty() && kings.is_empty() {
            0
        } else if kings.is_empty() && self.along_any(|by| landed(landings, by)).is_empty() {
            let [a, b, c, d] = self.diagonals();
            let jumps = |by| landed(board.mover, by).count();
            jumps(a) + jumps(b) + jumps(c) + jumps(d)
        } else {
            self.legal_captures(board, self.jumpers(board)).moves.len() as u32
        };
        if self.may_step(moves > 0) {
            let [left, right] = self.man_steps(board);
            moves += left.count() + right.count();
            moves += kings.squares().map(|king| self.king_steps(king, vacant).count()).sum::<u32>();
        }
        moves.into()
    }

    #[inline(always)]
    fn goal(&self, side: Side) -> W {
        self.grid.far_row(side)
    }

    #[inline(always)]
    fn must_capture(&self, board: &Bitboards<W>) -> bool {
        !self.jumpers(board).is_empty()
            && (self.captures == Captures::Forced || !self.can_step(board))
    }

    #[inline(always)]
    fn back_steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> {
        // The enemy's men go backwards if they go the mover's way.
        self.steps(&Bitboards { turn: board.turn, ..board.passed() })
    }
}

/// Keeps the captures that take the most pieces, each once however many paths it has.
struct LongestCaptures<W> {
    victims: u32,
    moves: SmallVec<[Step<W>; 4]>,
}

impl<W: Word> MoveSink<W> for LongestCaptures<W> {
    #[inline(always)]
    fn add(&mut self, step: Step<W>) {
        let victims = step.captured.count();
        if victims > self.victims {
            self.victims = victims;
            self.moves.clear();
        }
        if victims == self.victims && !self.moves.contains(&step) {
            self.moves.push(step);
        }
    }
}

/// Passes on, with their paths, only the captures that take so many pieces.
struct CapturesOf<'a, S> {
    victims: u32,
    sink: &'a mut S,
}

impl<W: Word, S: MoveSink<W>> MoveSink<W> for CapturesOf<'_, S> {
    fn add(&mut self, step: Step<W>) {
        if step.captured.count() == self.victims {
            self.sink.add(step);
        }
    }

    fn land(&mut self, square: Square) {
        self.sink.land(square);
    }

    fn back_up(&mut self) {
        self.sink.back_up();
    }
}

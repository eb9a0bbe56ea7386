//! Othello: a disc is placed so that it traps lines of the enemy's discs, which are turned over.

use super::{
    AnyGrid, BitboardGame, Bitboards, Captures, FixedGrid, GameVisitor, Grid, MoveStyle, Outcome,
    Properties, Reason, Sizes, Solvable, Start, Step, Symmetry,
};
use crate::board::{Corner, Geometry, Side, Square, Squares, Word};

pub const PROPERTIES: Properties = Properties {
    sizes: Sizes::even(4..=12, 8),
    start: Start::Fixed(start),
    symmetry: Symmetry::Full,
    first_mover: Side::Bottom,
    move_style: MoveStyle::Place,
    a1: Some(Corner::TopLeft),
    has_passes: true,
    material_helps: false,
    solvable: Solvable::EmptySquares(14),
    ..Properties::PLAIN
};

pub fn dispatch<V: GameVisitor>(geometry: &Geometry, _: Captures, visitor: V) -> V::Output {
    match FixedGrid::<u64, 8, 8>::of(geometry) {
        Some(grid) => visitor.visit(Othello { grid }),
        None => visitor.visit(Othello { grid: AnyGrid::<Squares>::new(geometry) }),
    }
}

/// The four middle squares, with White on the diagonal from the top left.
fn start(geometry: &Geometry) -> [Squares; 2] {
    let (near, far) = (geometry.rows() / 2 - 1, geometry.rows() / 2);
    let disc = |row, col| geometry.block(row..row + 1, col..col + 1);
    [disc(near, near) | disc(far, far), disc(near, far) | disc(far, near)]
}

#[derive(Clone, Copy)]
struct Othello<G> {
    grid: G,
}

impl<W: Word, G: Grid<Word = W>> Othello<G> {
    /// The four lines through a square: the bits from one square to the next along each, and the
    /// enemy's discs that can be trapped along it. Leaving out the edges stops a line wrapping.
    #[inline(always)]
    fn lines(&self, board: &Bitboards<W>) -> [(u32, W); 4] {
        let inner = board.enemy & self.grid.off_left_edge() & self.grid.off_right_edge();
        let stride = self.grid.stride();
        [(1, inner), (stride, board.enemy), (stride - 1, inner), (stride + 1, inner)]
    }

    /// The unbroken runs of `discs` that begin one `step` from any of `starts`.
    #[inline(always)]
    fn runs(&self, starts: W, discs: W, step: impl Fn(W) -> W) -> W {
        let mut run = step(starts) & discs;
        run = run | (step(run) & discs);
        // From here a run grows by two discs at a time, up to the board's side less two.
        let pairs = step(discs) & discs;
        for _ in 2..self.grid.stride() / 2 {
            run = run | (step(step(run)) & pairs);
        }
        run
    }

    /// The empty squares from which a disc would trap some of the enemy's along one line.
    #[inline(always)]
    fn placements_along(&self, board: &Bitboards<W>, (by, discs): (u32, W)) -> W {
        let onwards = self.runs(board.mover, discs, |set| set << by) << by;
        let backwards = self.runs(board.mover, discs, |set| set >> by) >> by;
        (onwards | backwards) & self.grid.vacant(board)
    }

    /// Usually the first line has a move, so this is quicker than finding them all.
    #[inline(always)]
    fn can_place(&self, board: &Bitboards<W>) -> bool {
        self.lines(board).into_iter().any(|line| !self.placements_along(board, line).is_empty())
    }

    /// Given that the mover cannot place a disc, whether the game goes on with a pass.
    #[cold]
    fn may_pass(&self, board: &Bitboards<W>) -> bool {
        self.can_place(&board.passed())
    }

    /// The discs that a disc on `square` turns over.
    #[inline(always)]
    fn flips(&self, board: &Bitboards<W>, square: Square) -> W {
        let closed = |run: W, beyond: W| run.only_if(!(beyond & board.mover).is_empty());
        let mut flips = W::EMPTY;
        for (by, discs) in self.lines(board) {
            let onwards = self.runs(W::of(square), discs, |set| set << by);
            let backwards = self.runs(W::of(square), discs, |set| set >> by);
            flips = flips | closed(onwards, onwards << by) | closed(backwards, backwards >> by);
        }
        flips
    }
}

impl<W: Word, G: Grid<Word = W>> BitboardGame for Othello<G> {
    type Word = W;
    const PROPERTIES: &'static Properties = &PROPERTIES;

    #[inline]
    fn has_move(&self, board: &Bitboards<W>) -> bool {
        self.can_place(board) || self.may_pass(board)
    }

    #[inline(always)]
    fn jumpers(&self, _: &Bitboards<W>) -> W {
        W::EMPTY
    }

    #[inline(always)]
    fn steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, G> {
        let targets = self.targets(board);
        let pass = (targets.is_empty() && self.may_pass(board)).then_some(Step::PASS);
        targets.squares().map(Step::placing).chain(pass)
    }

    #[inline]
    fn play(&self, board: &Bitboards<W>, step: Step<W>) -> Bitboards<W> {
        if step.from != step.to {
            return board.passed();
        }
        let flips = self.flips(board, step.to);
        let mover = board.mover | flips | W::of(step.to);
        Bitboards { mover, enemy: board.enemy ^ flips, ..*board }.passed()
    }

    #[inline(always)]
    fn count(&self, board: &Bitboards<W>) -> u64 {
        match self.mobility(board) {
            0 => self.may_pass(board).into(),
            moves => moves,
        }
    }

    #[inline(always)]
    fn mobility(&self, board: &Bitboards<W>) -> u64 {
        self.targets(board).count().into()
    }

    #[inline]
    fn targets(&self, board: &Bitboards<W>) -> W {
        let mut targets = W::EMPTY;
        for line in self.lines(board) {
            targets = targets | self.placements_along(board, line);
        }
        targets
    }

    #[inline(always)]
    fn outcome(&self, board: &Bitboards<W>) -> Outcome {
        Outcome { winner: board.leader(), reason: Reason::DiscCount }
    }

    /// A pass may come before each disc.
    fn most_plies(&self, board: &Bitboards<W>) -> Option<u32> {
        Some(2 * self.grid.vacant(board).count())
    }
}

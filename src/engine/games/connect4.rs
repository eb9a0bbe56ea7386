//! Connect 4: discs fall down the columns, and the first side with four in a row wins.

use super::{
    AnyGrid, BitboardGame, Bitboards, Captures, FixedGrid, GameVisitor, Grid, Impossible,
    MoveStyle, Outcome, Properties, Reason, ScoreBounds, Sizes, Solvable, Start, Step, Symmetry,
};
use crate::board::{BoardSize, Geometry, Side, Squares, Word};

pub const PROPERTIES: Properties = Properties {
    sizes: Sizes::oblong(4..=10, BoardSize { columns: 7, rows: 6 }),
    start: Start::Fixed(|_| [Squares::EMPTY; 2]),
    symmetry: Symmetry::LeftToRight,
    move_style: MoveStyle::Drop,
    material_helps: false,
    moves_per_cell: 0.4,
    solvable: Solvable::EmptySquares(20),
    ..Properties::PLAIN
};

pub fn dispatch<V: GameVisitor>(geometry: &Geometry, _: Captures, visitor: V) -> V::Output {
    match FixedGrid::<u64, 7, 6>::of(geometry) {
        Some(grid) => visitor.visit(Connect4 { grid }),
        None => visitor.visit(Connect4 { grid: AnyGrid::<u128>::new(geometry) }),
    }
}

#[derive(Clone, Copy)]
struct Connect4<G> {
    grid: G,
}

impl<W: Word, G: Grid<Word = W>> Connect4<G> {
    /// The four lines through a square: the bits from one square to the next along each, and the
    /// squares from which four in a row would not wrap round an edge.
    #[inline(always)]
    fn lines(&self) -> [(u32, W); 4] {
        let (off_edge, stride) = (self.grid.off_right_edge(), self.grid.stride());
        let left = off_edge & (off_edge >> 1) & (off_edge >> 2);
        [(1, left), (stride, self.grid.playable()), (stride - 1, left << 3), (stride + 1, left)]
    }

    #[inline(always)]
    fn has_four(&self, discs: W) -> bool {
        let mut fours = W::EMPTY;
        for (by, starts) in self.lines() {
            let pairs = discs & (discs >> by);
            fours = fours | (pairs & (pairs >> (2 * by)) & starts);
        }
        !fours.is_empty()
    }

    /// The squares, empty or not, on which one more of `discs` would make four in a row.
    #[inline(always)]
    fn threats(&self, discs: W) -> W {
        let mut threats = W::EMPTY;
        for (by, starts) in self.lines() {
            let [a, b, c, d] = [discs, discs >> by, discs >> (2 * by), discs >> (3 * by)];
            let (first_two, last_two) = (a & b & starts, c & d & starts);
            threats = threats
                | (b & last_two)
                | ((a & last_two) << by)
                | ((first_two & d) << (2 * by))
                | ((first_two & c) << (3 * by));
        }
        threats
    }

    /// The squares of the bottom row, and those above a disc.
    #[inline(always)]
    fn supported(&self, board: &Bitboards<W>) -> W {
        self.grid.far_row(Side::Top) | ((board.mover | board.enemy) >> self.grid.stride())
    }

    /// Where a disc would come to rest in each column that has room.
    #[inline(always)]
    fn landings(&self, board: &Bitboards<W>) -> W {
        self.supported(board) & self.grid.vacant(board)
    }

    /// The landings, or none if the last disc won. Only the side that has just moved can have won.
    #[inline(always)]
    fn legal(&self, board: &Bitboards<W>) -> W {
        self.landings(board).only_if(!self.has_four(board.enemy))
    }
}

impl<W: Word, G: Grid<Word = W>> BitboardGame for Connect4<G> {
    type Word = W;
    const PROPERTIES: &'static Properties = &PROPERTIES;

    #[inline(always)]
    fn has_move(&self, board: &Bitboards<W>) -> bool {
        !self.legal(board).is_empty()
    }

    #[inline(always)]
    fn jumpers(&self, _: &Bitboards<W>) -> W {
        W::EMPTY
    }

    /// The middle columns come first, since near the leaves a search tries moves in this order.
    #[inline(always)]
    fn steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, G> {
        let inner = self.grid.off_left_edge() & self.grid.off_right_edge();
        let (legal, middle) = (self.legal(board), inner & (inner << 1) & (inner >> 1));
        (legal & middle).squares().chain((legal & !middle).squares()).map(Step::placing)
    }

    #[inline(always)]
    fn play(&self, board: &Bitboards<W>, step: Step<W>) -> Bitboards<W> {
        Bitboards { mover: board.mover | W::of(step.to), ..*board }.passed()
    }

    #[inline(always)]
    fn count(&self, board: &Bitboards<W>) -> u64 {
        self.legal(board).count().into()
    }

    #[inline(always)]
    fn mobility(&self, board: &Bitboards<W>) -> u64 {
        self.targets(board).count().into()
    }

    /// A script may ask about the side that has just won, which has no moves either.
    #[inline(always)]
    fn targets(&self, board: &Bitboards<W>) -> W {
        self.legal(board).only_if(!self.has_four(board.mover))
    }

    #[inline(always)]
    fn outcome(&self, board: &Bitboards<W>) -> Outcome {
        if self.has_four(board.enemy) {
            Outcome { winner: Some(board.turn.other()), reason: Reason::FourInARow }
        } else {
            Outcome { winner: None, reason: Reason::BoardFull }
        }
    }

    fn check(&self, board: &Bitboards<W>) -> Result<(), Impossible> {
        match ((board.mover | board.enemy) & !self.supported(board)).squares().next() {
            Some(square) => Err(Impossible::Floating(square)),
            None if self.has_four(board.mover) => Err(Impossible::AlreadyWon("four in a row")),
            None => Ok(()),
        }
    }

    /// By column, from the left.
    #[inline(always)]
    fn rank(&self, _: &Bitboards<W>, step: Step<W>) -> u32 {
        step.to.bit() % self.grid.stride()
    }

    fn most_plies(&self, board: &Bitboards<W>) -> Option<u32> {
        Some(self.grid.vacant(board).count())
    }

    /// A threat that can be played wins at once, and two of the enemy's cannot both be blocked.
    #[inline(always)]
    fn score_bounds(&self, board: &Bitboards<W>) -> ScoreBounds {
        let landings = self.landings(board);
        if !(self.threats(board.mover) & landings).is_empty() {
            ScoreBounds::exactly(ScoreBounds::win_in(1))
        } else if (self.threats(board.enemy) & landings).count() > 1 {
            ScoreBounds::exactly(ScoreBounds::loss_in(2))
        } else {
            ScoreBounds { low: ScoreBounds::loss_in(2), high: ScoreBounds::win_in(3) }
        }
    }

    #[inline(always)]
    fn promise(&self, board: &Bitboards<W>) -> i32 {
        -((self.threats(board.enemy) & self.grid.vacant(board)).count() as i32)
    }
}

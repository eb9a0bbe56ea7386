//! Hexapawn: pawns step straight on or take diagonally, and race to the far row.

use plylab_common::limits;

use super::{
    AnyGrid, BitboardGame, Bitboards, Captures, FormulaBoard, GameVisitor, Grid, MoveFormulas,
    MoveSink, Properties, ScoreBounds, Sizes, Solvable, Start, Step,
};
use crate::board::{Geometry, Side, Square, Squares, Word};

pub const PROPERTIES: Properties = Properties {
    sizes: Sizes::square(3..=limits::BOARD_SIZE, 6),
    start: Start::Rows { usual: |_| 1, most: |_| 1 },
    // Its `symmetry` is left unused, since stating it would change the games that a seed gives.
    far_row_wins: true,
    moves_per_cell: 1.0 / 3.0,
    has_endgame_tables: true,
    solvable: Solvable::SmallBoards { squares: 36, rows_of_men: 1 },
    formulas,
    ..Properties::PLAIN
};

pub fn dispatch<V: GameVisitor>(geometry: &Geometry, _: Captures, visitor: V) -> V::Output {
    match geometry.limbs() {
        1 => visitor.visit(Hexapawn { grid: AnyGrid::<u64>::new(geometry) }),
        2 => visitor.visit(Hexapawn { grid: AnyGrid::<u128>::new(geometry) }),
        _ => visitor.visit(Hexapawn { grid: AnyGrid::<Squares>::new(geometry) }),
    }
}

fn formulas(board: &FormulaBoard<'_>) -> MoveFormulas {
    let [left, right] =
        [-1, 1].map(|cols| board.moves(&board.own, &board.enemy, (board.ahead, cols)));
    MoveFormulas {
        jumpers: left.movers.or(&right.movers),
        moves: vec![left, right, board.moves(&board.own, &board.vacant, (board.ahead, 0))],
        exceptions: board.arrived(),
    }
}

#[derive(Clone, Copy)]
struct Hexapawn<G> {
    grid: G,
}

impl<W: Word, G: Grid<Word = W>> Hexapawn<G> {
    /// The mover's pawns that can take to the left, take to the right, and step.
    #[inline(always)]
    fn movable(&self, board: &Bitboards<W>) -> [W; 3] {
        let back = board.turn.other();
        let facing_enemy = self.grid.ahead(board.enemy, back);
        let facing_space = self.grid.ahead(self.grid.vacant(board), back);
        [
            board.mover & self.grid.off_left_edge() & (facing_enemy << 1),
            board.mover & self.grid.off_right_edge() & (facing_enemy >> 1),
            board.mover & facing_space,
        ]
    }

    /// As `movable`, but none once a pawn has arrived.
    #[inline(always)]
    fn legal(&self, board: &Bitboards<W>) -> [W; 3] {
        let arrived =
            (board.enemy & self.goal(board.turn.other())) | (board.mover & self.goal(board.turn));
        if arrived.is_empty() { self.movable(board) } else { [W::EMPTY; 3] }
    }

    /// Each of `pawns` moved one row on and `sideways`, which is a capture unless it is 0.
    #[inline(always)]
    fn advance(
        &self,
        pawns: W,
        side: Side,
        sideways: i32,
    ) -> impl Iterator<Item = Step<W>> + use<W, G> {
        let forward = self.grid.forward(side);
        pawns.squares().map(move |from| {
            let to = Square::from_bit(from.bit().wrapping_add_signed(forward + sideways));
            Step { from, to, captured: W::of(to).only_if(sideways != 0) }
        })
    }

    /// The moves that the mover's leading pawns need to arrive, and whether one of those is passed:
    /// no enemy is ahead of it in its own column or the two beside it. A passed pawn further back is
    /// not safe, since an enemy can reach its column by capturing. The mover must have a pawn.
    #[inline(always)]
    fn race(&self, board: &Bitboards<W>) -> (u32, bool) {
        let (enemy, back) = (board.enemy, board.turn.other());
        let guarded = enemy
            | ((enemy & self.grid.off_left_edge()) >> 1)
            | ((enemy & self.grid.off_right_edge()) << 1);
        let (mut row, mut stoppable, mut moves) = (self.goal(board.turn), W::EMPTY, 0);
        while (board.mover & row).is_empty() {
            stoppable = self.grid.ahead(stoppable | (guarded & row), back);
            row = self.grid.ahead(row, back);
            moves += 1;
        }
        (moves, !(board.mover & row & !stoppable).is_empty())
    }
}

impl<W: Word, G: Grid<Word = W>> BitboardGame for Hexapawn<G> {
    type Word = W;
    const PROPERTIES: &'static Properties = &PROPERTIES;

    #[inline(always)]
    fn has_move(&self, board: &Bitboards<W>) -> bool {
        let [left, right, straight] = self.legal(board);
        !(left | right | straight).is_empty()
    }

    #[inline(always)]
    fn jumpers(&self, board: &Bitboards<W>) -> W {
        let [left, right, _] = self.movable(board);
        left | right
    }

    #[inline(always)]
    fn steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, G> {
        let [.., straight] = self.legal(board);
        self.advance(straight, board.turn, 0)
    }

    #[inline(always)]
    fn play(&self, board: &Bitboards<W>, step: Step<W>) -> Bitboards<W> {
        board.after_step(step)
    }

    #[inline(always)]
    fn generate(&self, board: &Bitboards<W>, sink: &mut impl MoveSink<W>) {
        let [left, right, straight] = self.legal(board);
        self.advance(left, board.turn, -1).for_each(|step| sink.add(step));
        self.advance(right, board.turn, 1).for_each(|step| sink.add(step));
        self.advance(straight, board.turn, 0).for_each(|step| sink.add(step));
    }

    #[inline(always)]
    fn count(&self, board: &Bitboards<W>) -> u64 {
        let [left, right, straight] = self.legal(board);
        (left.count() + right.count() + straight.count()).into()
    }

    #[inline(always)]
    fn goal(&self, side: Side) -> W {
        self.grid.far_row(side)
    }

    #[inline(always)]
    fn back_steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> {
        let behind_is_vacant = self.grid.ahead(self.grid.vacant(board), board.turn.other());
        self.advance(board.enemy & behind_is_vacant, board.turn, 0)
    }

    /// A side with a passed pawn always has a move, so only the race to the far row can beat it.
    #[inline(always)]
    fn score_bounds(&self, board: &Bitboards<W>) -> ScoreBounds {
        if board.enemy.is_empty() {
            return ScoreBounds::exactly(ScoreBounds::win_in(1));
        }
        let (ours, is_ours_passed) = self.race(board);
        let (theirs, is_theirs_passed) = self.race(&board.passed());
        let by_race = if ours <= theirs {
            ScoreBounds::win_in(2 * ours - 1)
        } else {
            ScoreBounds::loss_in(2 * theirs)
        };
        ScoreBounds {
            low: if is_ours_passed { by_race } else { ScoreBounds::loss_in(2) },
            high: if is_theirs_passed { by_race } else { ScoreBounds::win_in(1) },
        }
    }

    #[inline(always)]
    fn promise(&self, board: &Bitboards<W>) -> i32 {
        let (enemy_moves_left, _) = self.race(&board.passed());
        let mobility = self.count(board) as i32 - self.count(&board.passed()) as i32;
        (4 * board.mover.count() + 2 * self.jumpers(board).count() + enemy_moves_left) as i32
            + mobility
    }
}

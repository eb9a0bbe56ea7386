//! Breakthrough: pawns step straight on or diagonally, take only diagonally, and race to the far row.

use plylab_common::limits;

use super::{
    AnyGrid, BitboardGame, Bitboards, Captures, FixedGrid, FormulaBoard, GameVisitor, Grid,
    MoveFormulas, MoveSink, Properties, ScoreBounds, Sizes, Solvable, Step, Symmetry,
};
use crate::board::{BoardSize, Geometry, Side, Squares, Word};

pub const PROPERTIES: Properties = Properties {
    sizes: Sizes::oblong(3..=limits::BOARD_SIZE, BoardSize::square(8)),
    symmetry: Symmetry::LeftToRight,
    far_row_wins: true,
    moves_per_cell: 0.6,
    // 4×5 already takes many seconds.
    solvable: Solvable::SmallBoards { squares: 16, rows_of_men: 2 },
    formulas,
    ..Properties::PLAIN
};

pub fn dispatch<V: GameVisitor>(geometry: &Geometry, _: Captures, visitor: V) -> V::Output {
    match FixedGrid::<u64, 8, 8>::of(geometry) {
        Some(grid) => visitor.visit(Breakthrough { grid }),
        None => visitor.visit(Breakthrough { grid: AnyGrid::<Squares>::new(geometry) }),
    }
}

fn formulas(board: &FormulaBoard<'_>) -> MoveFormulas {
    let moves = |targets, cols| board.moves(&board.own, targets, (board.ahead, cols));
    let not_own = board.vacant.or(&board.enemy);
    MoveFormulas {
        jumpers: moves(&board.enemy, -1).movers.or(&moves(&board.enemy, 1).movers),
        moves: vec![moves(&not_own, -1), moves(&not_own, 1), moves(&board.vacant, 0)],
        exceptions: board.arrived(),
    }
}

#[derive(Clone, Copy)]
struct Breakthrough<G> {
    grid: G,
}

impl<W: Word, G: Grid<Word = W>> Breakthrough<G> {
    /// Where the mover's pawns can go: to the left, to the right, and straight on. Besides the
    /// empty squares, the diagonal moves may land on `victims`.
    #[inline(always)]
    fn landings(&self, board: &Bitboards<W>, victims: W) -> [W; 3] {
        let vacant = self.grid.vacant(board);
        let ahead = self.grid.ahead(board.mover.only_if(self.has_move(board)), board.turn);
        [
            ((ahead & self.grid.off_left_edge()) >> 1) & (vacant | victims),
            ((ahead & self.grid.off_right_edge()) << 1) & (vacant | victims),
            ahead & vacant,
        ]
    }

    /// The fewest moves in which the mover could win: by arriving, or by taking every enemy.
    #[inline(always)]
    fn moves_to_win(&self, board: &Bitboards<W>) -> u32 {
        let (mut row, mut moves) = (self.goal(board.turn), 0);
        while (board.mover & row).is_empty() {
            row = self.grid.ahead(row, board.turn.other());
            moves += 1;
        }
        moves.min(board.enemy.count())
    }
}

impl<W: Word, G: Grid<Word = W>> BitboardGame for Breakthrough<G> {
    type Word = W;
    const PROPERTIES: &'static Properties = &PROPERTIES;

    /// No side is ever blocked, since its leading pawn can always move diagonally.
    #[inline(always)]
    fn has_move(&self, board: &Bitboards<W>) -> bool {
        let is_over = self.has_won_the_race(board) | self.has_won_the_race(&board.passed());
        !is_over & !board.mover.is_empty()
    }

    #[inline(always)]
    fn jumpers(&self, board: &Bitboards<W>) -> W {
        let facing = self.grid.ahead(board.enemy, board.turn.other());
        let to_the_left = self.grid.off_left_edge() & (facing << 1);
        let to_the_right = self.grid.off_right_edge() & (facing >> 1);
        board.mover & (to_the_left | to_the_right)
    }

    #[inline(always)]
    fn steps(&self, board: &Bitboards<W>) -> impl Iterator<Item = Step<W>> + use<W, G> {
        let [left, right, straight] = self.landings(board, W::EMPTY);
        let forward = self.grid.forward(board.turn);
        Step::each_onto(left, forward - 1, W::EMPTY)
            .chain(Step::each_onto(right, forward + 1, W::EMPTY))
            .chain(Step::each_onto(straight, forward, W::EMPTY))
    }

    #[inline(always)]
    fn play(&self, board: &Bitboards<W>, step: Step<W>) -> Bitboards<W> {
        board.after_step(step)
    }

    /// Captures come first, since near the leaves a search tries moves in this order.
    #[inline(always)]
    fn generate(&self, board: &Bitboards<W>, sink: &mut impl MoveSink<W>) {
        let [left, right, _] = self.landings(board, board.enemy);
        let forward = self.grid.forward(board.turn);
        Step::each_onto(left & board.enemy, forward - 1, board.enemy)
            .chain(Step::each_onto(right & board.enemy, forward + 1, board.enemy))
            .chain(self.steps(board))
            .for_each(|step| sink.add(step));
    }

    #[inline(always)]
    fn count(&self, board: &Bitboards<W>) -> u64 {
        let [left, right, straight] = self.landings(board, board.enemy);
        (left.count() + right.count() + straight.count()).into()
    }

    #[inline(always)]
    fn goal(&self, side: Side) -> W {
        self.grid.far_row(side)
    }

    #[inline(always)]
    fn score_bounds(&self, board: &Bitboards<W>) -> ScoreBounds {
        let about_to_arrive = self.grid.ahead(board.mover, board.turn) & self.goal(board.turn);
        if !about_to_arrive.is_empty() || board.enemy.is_empty() {
            return ScoreBounds::exactly(ScoreBounds::win_in(1));
        }
        ScoreBounds {
            low: ScoreBounds::loss_in(2 * self.moves_to_win(&board.passed())),
            high: ScoreBounds::win_in(2 * self.moves_to_win(board) - 1),
        }
    }

    #[inline(always)]
    fn promise(&self, board: &Bitboards<W>) -> i32 {
        (4 * board.mover.count() + 2 * self.jumpers(board).count()) as i32
    }
}

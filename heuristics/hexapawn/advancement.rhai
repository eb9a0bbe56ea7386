// Material, and a bonus that grows as a pawn nears the far row.
//
// One pawn arriving wins, so the last steps count far more than the first. It also shows
// rateMove, which picks the moves that a `width` keeps.
const GAME = "hexapawn";
const PAWN = 100; // fixed
const ADVANCE = 150; // what the whole journey is worth

fn rowsGone(board, white, row) {
    if white { row } else { board.getSize() - 1 - row }
}

fn worth(board, white) {
    let last = board.getSize() - 1;
    let progress = 0;
    for pawn in board.men(white) {
        progress += ADVANCE * rowsGone(board, white, pawn.row) ** 2 / last ** 2;
    }
    term("material", white, PAWN * board.men(white).len()) + term("advancement", white, progress)
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

// Captures first, then the pawns that are furthest on.
fn rateMove(board, step) {
    board.getSize() * step.captures + rowsGone(board, step.white, step.to.row)
}

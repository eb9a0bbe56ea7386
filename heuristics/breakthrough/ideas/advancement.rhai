// Push your pawns forward.
// Each row that a pawn has gone is one fewer before it wins.
fn advancementScore(board, white) {
    let rows = 0;
    for pawn in board.men(white) {
        rows += if white { pawn.row } else { board.getRows() - 1 - pawn.row };
    }
    rows
}

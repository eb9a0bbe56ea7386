// Push your pawns forward.
// The nearer a pawn is to the far row, the more each step is worth.
fn advancementScore(board, white) {
    let total = 0;
    for pawn in board.men(white) {
        let rows = if white { pawn.row } else { board.getSize() - 1 - pawn.row };
        total += rows * rows;
    }
    total
}

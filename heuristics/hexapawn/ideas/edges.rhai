// Keep off the edges.
// A pawn at the side attacks one square, where any other attacks two.
fn edgesScore(board, white) {
    -(board.men(white) & (board.column(0) | board.column(board.getSize() - 1))).len()
}

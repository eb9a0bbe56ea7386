// Keep off the edges.
// A piece at the side has half the moves of one further in.
fn edgesScore(board, white) {
    -(board.pieces(white) & (board.column(0) | board.column(board.getSize() - 1))).len()
}

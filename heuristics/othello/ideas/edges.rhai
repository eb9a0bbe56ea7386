// Take the edges.
// A disc there can be turned along only one line.
fn edgesScore(board, white) {
    let inside = board.block(1, 1, board.getSize() - 2, board.getSize() - 2);
    (board.men(white) - inside).len()
}

// Take the corners.
// A disc there can never be turned.
fn cornersScore(board, white) {
    let last = board.getSize() - 1;
    let ends = board.row(0) | board.row(last);
    (board.men(white) & ends & (board.column(0) | board.column(last))).len()
}

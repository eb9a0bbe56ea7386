// Stay away from an empty corner.
// A disc beside one gives the enemy a way into it.
fn riskySquaresScore(board, white) {
    let last = board.getSize() - 1;
    let ends = board.row(0) | board.row(last);
    let open = board.vacant() & ends & (board.column(0) | board.column(last));
    let across = open | open.shift(0, 1) | open.shift(0, -1);
    -(board.men(white) & (across | across.shift(1, 0) | across.shift(-1, 0))).len()
}

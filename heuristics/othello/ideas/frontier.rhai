// Keep your discs away from the empty squares.
// Each disc that touches one is something for the enemy to trap.
fn frontierScore(board, white) {
    let vacant = board.vacant();
    let across = vacant | vacant.shift(0, 1) | vacant.shift(0, -1);
    -(board.men(white) & (across | across.shift(1, 0) | across.shift(-1, 0))).len()
}

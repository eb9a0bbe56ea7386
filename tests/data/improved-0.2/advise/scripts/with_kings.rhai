const KING = -50;
fn side(board, white) { 100 * board.men(white).len() + KING * board.kings(white).len() }
fn ownValue(board) { side(board, getColor()) - side(board, !getColor()) }

const KINGS = 95;

// Value your kings.
// A king moves both ways, and can take men from behind.
fn kingsScore(board, white) {
    board.kings(white).len()
}

// Added by plylab advise: the script's own value, and a term for each idea.
fn evaluatePosition(board) {
    let value = ownValue(board);
    if value >= WIN || value <= LOSE { return value; }
    let us = getColor();
    value
        + term("kings", KINGS * (kingsScore(board, us) - kingsScore(board, !us)))
}

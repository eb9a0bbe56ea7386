const KING = -50;
fn side(board, white) { 100 * board.men(white).len() + KING * board.kings(white).len() }
fn ownValue(board) { side(board, getColor()) - side(board, !getColor()) }

const MATERIAL = 51;

// Value each piece more.
// A side that is one piece up usually wins.
fn materialScore(board, white) {
    board.pieces(white).len()
}

// Added by plylab advise: the script's own value, and a term for each idea.
fn evaluatePosition(board) {
    let value = ownValue(board);
    if value >= WIN || value <= LOSE { return value; }
    let us = getColor();
    value
        + term("material", MATERIAL * (materialScore(board, us) - materialScore(board, !us)))
}

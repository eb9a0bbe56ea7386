const KING = -50;
fn side(board, white) { 100 * board.men(white).len() + KING * board.kings(white).len() }
fn ownValue(board) { side(board, getColor()) - side(board, !getColor()) }

const ADVANCEMENT = 2.1;

// Push your men forward.
// Each row that a man has gone is one fewer before it is crowned.
fn advancementScore(board, white) {
    let rows = 0;
    for man in board.men(white) {
        rows += if white { man.row } else { board.getSize() - 1 - man.row };
    }
    rows
}

// Added by plylab advise: the script's own value, and a term for each idea.
fn evaluatePosition(board) {
    let value = ownValue(board);
    if value >= WIN || value <= LOSE { return value; }
    let us = getColor();
    value
        + term("advancement", ADVANCEMENT * (advancementScore(board, us) - advancementScore(board, !us)))
}

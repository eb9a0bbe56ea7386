const KING = -50;
fn side(board, white) { 100 * board.men(white).len() + KING * board.kings(white).len() }
fn ownValue(board) { side(board, getColor()) - side(board, !getColor()) }

const HUNTING = 14;

// Hunt with your kings when you are ahead.
// Kings that gain nothing by closing in wander until the game is drawn.
fn huntingScore(board, white) {
    if board.pieces(white).len() <= board.pieces(!white).len() { return 0; }
    let nearness = 0;
    for king in board.kings(white) {
        let nearest = board.getSize();
        for prey in board.pieces(!white) {
            nearest = min(nearest, max(abs(king.row - prey.row), abs(king.col - prey.col)));
        }
        nearness += board.getSize() - max(nearest, 2);
    }
    nearness
}

// Added by plylab advise: the script's own value, and a term for each idea.
fn evaluatePosition(board) {
    let value = ownValue(board);
    if value >= WIN || value <= LOSE { return value; }
    let us = getColor();
    value
        + term("hunting", HUNTING * (huntingScore(board, us) - huntingScore(board, !us)))
}

const KING = -50;
fn side(board, white) { 100 * board.men(white).len() + KING * board.kings(white).len() }
fn evaluatePosition(board) { side(board, getColor()) - side(board, !getColor()) }

// Have fewer discs until the board is three quarters full.
// A side with few discs leaves the enemy little to trap, and so few moves.
fn fewerDiscsScore(board, white) {
    let squares = board.getSize() * board.getSize();
    if 4 * board.vacant().len() > squares { -board.men(white).len() } else { 0 }
}

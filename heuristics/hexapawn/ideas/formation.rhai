// Defend your pawns.
// A pawn with a friend diagonally behind it can be taken only in an exchange.
fn formationScore(board, white) {
    let down = if white { 1 } else { -1 };
    let pawns = board.men(white);
    (pawns & (pawns.shift(down, 1) | pawns.shift(down, -1))).len()
}

// Keep safe moves in hand.
// The lines meet and lock, and whoever must then step into a capture loses.
fn mobilityScore(board, white) {
    let down = if white { 1 } else { -1 };
    let pawns = board.men(white);
    let enemies = board.men(!white);
    let attacked = enemies.shift(-down, 1) | enemies.shift(-down, -1);
    let defended = pawns.shift(down, 1) | pawns.shift(down, -1);
    ((pawns.shift(down, 0) & board.vacant()) - (attacked - defended)).len()
}

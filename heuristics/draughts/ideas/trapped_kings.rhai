// Trap their kings.
// A king that can step only next to one of your pieces, or not at all, is out of the game.
fn trappedKingsScore(board, white) {
    let own = board.pieces(white);
    let open = board.vacant() - own.shift(1, 1) - own.shift(1, -1) - own.shift(-1, 1) - own.shift(-1, -1);
    (board.kings(!white) - open.shift(1, 1) - open.shift(1, -1) - open.shift(-1, 1) - open.shift(-1, -1)).len()
}

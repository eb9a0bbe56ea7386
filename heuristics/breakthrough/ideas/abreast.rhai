// Keep your pawns side by side.
// Two abreast attack four squares in a row, and nothing can slip between them.
fn abreastScore(board, white) {
    (board.men(white) & board.men(white).shift(0, 1)).len()
}

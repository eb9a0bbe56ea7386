// Value each pawn more.
// The side with more pawns has more moves in hand.
fn materialScore(board, white) {
    board.men(white).len()
}

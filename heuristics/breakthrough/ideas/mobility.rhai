// Keep moves in hand.
// A pawn that is free to move three ways can dodge a defender.
fn mobilityScore(board, white) {
    board.mobility(white)
}

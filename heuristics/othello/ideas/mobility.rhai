// Keep moves in hand.
// A side with few moves must soon play one that gives a corner away.
fn mobilityScore(board, white) {
    board.mobility(white)
}

// Value your kings.
// A king moves both ways, and can take men from behind.
fn kingsScore(board, white) {
    board.kings(white).len()
}

// Value each piece more.
// A side that is one piece up usually wins.
fn materialScore(board, white) {
    board.pieces(white).len()
}

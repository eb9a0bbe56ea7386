const MAN = 1;
fn evaluatePosition(board) {
    MAN * (board.pieces(getColor()).len() - board.pieces(!getColor()).len())
}

// Hold the centre.
// A piece in the middle of the board can reach either wing.
fn centreScore(board, white) {
    let margin = board.getSize() / 4;
    let width = board.getSize() - 2 * margin;
    (board.pieces(white) & board.block(margin, margin, width, width)).len()
}

// Drive their kings out of the double corners when you are ahead.
// A king there can shuffle between two squares for ever.
fn corneringScore(board, white) {
    if board.pieces(white).len() <= board.pieces(!white).len() { return 0; }
    let steps = 0;
    for king in board.kings(!white) {
        steps += min(king.row + king.col, 2 * (board.getSize() - 1) - king.row - king.col);
    }
    steps
}

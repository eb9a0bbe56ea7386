static private int tradingDownScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int ours = 0, theirs = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty) continue;
            if (piece.white == white) ours++;
            else theirs++;
        }
    }
    return ours > theirs ? 100 * (ours - theirs) / (ours + theirs) : 0;
}

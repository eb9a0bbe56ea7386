static private int corneringScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int lead = 0, steps = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty) continue;
            lead += piece.white == white ? 1 : -1;
            if (piece.white != white && piece.king) steps += Math.min(row + col, 2 * (size - 1) - row - col);
        }
    }
    return lead > 0 ? steps : 0;
}

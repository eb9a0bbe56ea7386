static private int advancementScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int rows = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            if (!piece.king) rows += white ? row : size - 1 - row;
        }
    }
    return rows;
}

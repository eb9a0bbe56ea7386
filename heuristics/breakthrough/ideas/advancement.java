static private int advancementScore(AIBoard board, boolean white) {
    int rows = board.getRows(), cols = board.getColumns();
    int total = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            total += white ? row : rows - 1 - row;
        }
    }
    return total;
}

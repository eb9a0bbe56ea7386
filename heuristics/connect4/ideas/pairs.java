static private int pairsScore(AIBoard board, boolean white) {
    int rows = board.getRows(), cols = board.getColumns();
    int total = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            for (int r = Math.max(row - 1, 0); col > 0 && r <= Math.min(row + 1, rows - 1); r++) {
                Piece next = board._board[r][col - 1];
                if (!next.empty && next.white == white) total++;
            }
        }
    }
    return total;
}

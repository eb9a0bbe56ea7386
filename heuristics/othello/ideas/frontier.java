static private int frontierScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int total = 0;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            boolean touches = false;
            for (int r = Math.max(row - 1, 0); r <= Math.min(row + 1, size - 1); r++) {
                for (int c = Math.max(col - 1, 0); c <= Math.min(col + 1, size - 1); c++) {
                    if (board._board[r][c].empty) touches = true;
                }
            }
            if (touches) total--;
        }
    }
    return total;
}

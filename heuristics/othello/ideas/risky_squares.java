static private int riskySquaresScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int total = 0;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            int cornerRow = row < size / 2 ? 0 : size - 1, cornerCol = col < size / 2 ? 0 : size - 1;
            boolean near = Math.abs(row - cornerRow) <= 1 && Math.abs(col - cornerCol) <= 1;
            if (near && board._board[cornerRow][cornerCol].empty) total--;
        }
    }
    return total;
}

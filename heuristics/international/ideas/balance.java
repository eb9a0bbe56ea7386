static private int balanceScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int total = 0;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            if (!piece.king) total += col < size / 2 ? 1 : -1;
        }
    }
    return -Math.abs(total);
}

static private int edgesScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int total = 0;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            if (row % (size - 1) == 0 || col % (size - 1) == 0) total++;
        }
    }
    return total;
}

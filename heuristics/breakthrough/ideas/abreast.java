static private int abreastScore(AIBoard board, boolean white) {
    int rows = board.getRows(), cols = board.getColumns();
    int total = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            if (col > 0 && !board._board[row][col - 1].empty && board._board[row][col - 1].white == white) total++;
        }
    }
    return total;
}

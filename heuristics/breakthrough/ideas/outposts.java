static private int outpostsScore(AIBoard board, boolean white) {
    int rows = board.getRows(), cols = board.getColumns();
    int total = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            int ahead = white ? row + 1 : row - 1;
            boolean safe = (white ? rows - 1 - row : row) < rows / 2;
            for (int c = col - 1; c <= col + 1; c += 2) {
                if (ahead < 0 || ahead >= rows || c < 0 || c >= cols) continue;
                if (!board._board[ahead][c].empty && board._board[ahead][c].white != white) safe = false;
            }
            if (safe) total++;
        }
    }
    return total;
}

static private int threatsScore(AIBoard board, boolean white) {
    int rows = board.getRows(), cols = board.getColumns();
    int total = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            Piece piece = board._board[row][col];
            boolean threat = false;
            for (int slope = -1; piece.empty && slope <= 1; slope++) {
                int run = 0;
                for (int right = -1; right <= 1; right += 2) {
                    for (int step = 1; step < 4; step++) {
                        int r = row + step * right * slope, c = col + step * right;
                        if (r < 0 || r >= rows || c < 0 || c >= cols) break;
                        if (board._board[r][c].empty || board._board[r][c].white != white) break;
                        run++;
                    }
                }
                if (run >= 3) threat = true;
            }
            if (threat) total++;
        }
    }
    return total;
}

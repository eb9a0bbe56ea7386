static private int openLinesScore(AIBoard board, boolean white) {
    int rows = board.getRows(), cols = board.getColumns();
    int total = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            Piece piece = board._board[row][col];
            if (!piece.empty && piece.white != white) continue;
            for (int way = 0; way < 4; way++) {
                int down = way == 3 ? 0 : 1, right = way == 3 ? 1 : way - 1;
                boolean open = row + 3 * down < rows && col + 3 * right >= 0 && col + 3 * right < cols;
                for (int step = 1; open && step < 4; step++) {
                    Piece next = board._board[row + step * down][col + step * right];
                    open = next.empty || next.white == white;
                }
                if (open) total++;
            }
        }
    }
    return total;
}

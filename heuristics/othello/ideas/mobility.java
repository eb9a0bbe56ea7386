static private int mobilityScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int total = 0;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            Piece piece = board._board[row][col];
            boolean legal = false;
            for (int way = 0; piece.empty && !legal && way < 9; way++) {
                int down = way / 3 - 1, right = way % 3 - 1;
                for (int step = 1; step < size; step++) {
                    int r = row + step * down, c = col + step * right;
                    if (Math.min(r, c) < 0 || Math.max(r, c) >= size || board._board[r][c].empty) break;
                    if (board._board[r][c].white != white) continue;
                    legal = step > 1;
                    break;
                }
            }
            if (legal) total++;
        }
    }
    return total;
}

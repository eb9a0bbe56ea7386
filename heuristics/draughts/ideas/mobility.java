static private int mobilityScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int steps = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            for (int way = 0; way < 4; way++) {
                int down = way < 2 ? 1 : -1, toRow = row + down, toCol = col + 1 - way % 2 * 2;
                if (!piece.king && white != (down == 1)) continue;
                if (Math.min(toRow, toCol) < 0 || Math.max(toRow, toCol) >= size) continue;
                boolean safe = board._board[toRow][toCol].empty;
                boolean inside = Math.min(toRow, toCol) > 0 && Math.max(toRow, toCol) < size - 1;
                for (int jump = 0; inside && jump < 4; jump++) {
                    int rows = jump < 2 ? 1 : -1, cols = 1 - jump % 2 * 2;
                    Piece enemy = board._board[toRow - rows][toCol - cols];
                    if (enemy.empty || enemy.white == white || !enemy.king && white == (rows == 1)) continue;
                    boolean vacated = toRow + rows == row && toCol + cols == col;
                    if (vacated || board._board[toRow + rows][toCol + cols].empty) safe = false;
                }
                if (safe) steps++;
            }
        }
    }
    return steps;
}

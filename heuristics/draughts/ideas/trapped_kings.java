static private int trappedKingsScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int count = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white == white || !piece.king) continue;
            boolean trapped = true;
            for (int way = 0; way < 4; way++) {
                int toRow = row + (way < 2 ? 1 : -1), toCol = col + 1 - way % 2 * 2;
                if (Math.min(toRow, toCol) < 0 || Math.max(toRow, toCol) >= size) continue;
                boolean open = board._board[toRow][toCol].empty;
                for (int next = 0; next < 4; next++) {
                    int nextRow = toRow + (next < 2 ? 1 : -1), nextCol = toCol + 1 - next % 2 * 2;
                    if (Math.min(nextRow, nextCol) < 0 || Math.max(nextRow, nextCol) >= size) continue;
                    Piece guard = board._board[nextRow][nextCol];
                    if (!guard.empty && guard.white == white) open = false;
                }
                if (open) trapped = false;
            }
            if (trapped) count++;
        }
    }
    return count;
}

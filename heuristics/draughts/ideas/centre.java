static private int centreScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int margin = size / 4, count = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            if (Math.min(row, col) >= margin && Math.max(row, col) < size - margin) count++;
        }
    }
    return count;
}

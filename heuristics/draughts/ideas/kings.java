static private int kingsScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int count = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (!piece.empty && piece.white == white && piece.king) count++;
        }
    }
    return count;
}

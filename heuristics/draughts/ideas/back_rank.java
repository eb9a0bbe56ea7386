static private int backRankScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int guards = 0, enemies = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.king) continue;
            if (piece.white != white) enemies++;
            else if (row == (white ? 0 : size - 1)) guards++;
        }
    }
    return enemies == 0 ? 0 : guards;
}

static private int runawaysScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int count = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white || piece.king) continue;
            boolean free = true;
            for (int gone = 1; free && gone <= (white ? size - 1 - row : row); gone++) {
                for (int across = col - gone; across <= col + gone; across += 2) {
                    if (across < 0 || across >= size) continue;
                    Piece other = board._board[white ? row + gone : row - gone][across];
                    if (!other.empty && other.white != white) free = false;
                }
            }
            if (free) count++;
        }
    }
    return count;
}

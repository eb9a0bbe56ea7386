static private int fewerDiscsScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int vacant = 0;
    int total = 0;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            Piece piece = board._board[row][col];
            if (piece.empty) vacant++;
            else if (piece.white == white) total++;
        }
    }
    return 4 * vacant > size * size ? -total : 0;
}

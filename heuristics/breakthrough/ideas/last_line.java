static private int lastLineScore(AIBoard board, boolean white) {
    int home = white ? 0 : board.getRows() - 1, cols = board.getColumns();
    int total = 0;
    for (int col = 0; col < cols; col++) {
        boolean covered = false;
        for (int c = col - 1; c <= col + 1; c += 2) {
            if (c < 0 || c >= cols || board._board[home][c].empty) continue;
            if (board._board[home][c].white == white) covered = true;
        }
        if (covered) total++;
    }
    return total;
}

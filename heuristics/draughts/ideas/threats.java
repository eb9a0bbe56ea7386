static private int threatsScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int count = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white) continue;
            boolean jumps = false;
            for (int way = 0; way < 4; way++) {
                int down = way < 2 ? 1 : -1, right = 1 - way % 2 * 2;
                int toRow = row + 2 * down, toCol = col + 2 * right;
                if (!piece.king && white != (down == 1)) continue;
                if (Math.min(toRow, toCol) < 0 || Math.max(toRow, toCol) >= size) continue;
                Piece prey = board._board[row + down][col + right];
                if (!prey.empty && prey.white != white && board._board[toRow][toCol].empty) jumps = true;
            }
            if (jumps) count++;
        }
    }
    return board.getMovesWhite() == white ? 0 : count;
}

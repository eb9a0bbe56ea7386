static private int formationScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int count = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty || piece.white != white || piece.king) continue;
            int back = white ? row - 1 : row + 1;
            for (int side = col - 1; side <= col + 1; side += 2) {
                if (Math.min(back, side) < 0 || Math.max(back, side) >= size) continue;
                Piece friend = board._board[back][side];
                if (!friend.empty && !friend.king && friend.white == white) count++;
            }
        }
    }
    return count;
}

static private int huntingScore(AIBoard board, boolean white) {
    int size = board.getSize();
    int lead = 0, nearness = 0;
    for (int row = 0; row < size; row++) {
        for (int col = (row + 1) % 2; col < size; col += 2) {
            Piece piece = board._board[row][col];
            if (piece.empty) continue;
            lead += piece.white == white ? 1 : -1;
            if (piece.white != white || !piece.king) continue;
            int nearest = size;
            for (int preyRow = 0; preyRow < size; preyRow++) {
                for (int preyCol = (preyRow + 1) % 2; preyCol < size; preyCol += 2) {
                    Piece prey = board._board[preyRow][preyCol];
                    if (prey.empty || prey.white == white) continue;
                    nearest = Math.min(nearest, Math.max(Math.abs(row - preyRow), Math.abs(col - preyCol)));
                }
            }
            nearness += size - Math.max(nearest, 2);
        }
    }
    return lead > 0 ? nearness : 0;
}

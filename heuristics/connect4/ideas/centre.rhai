// Play near the middle.
// More lines of four pass through a square there than through one at an edge.
fn centreScore(board, white) {
    let total = 0;
    for disc in board.men(white) {
        total += min(disc.col, board.getColumns() - 1 - disc.col)
            + min(disc.row, board.getRows() - 1 - disc.row);
    }
    total
}

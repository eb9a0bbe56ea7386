// Build on the rows that will fall to you.
// As the board fills, the side that is due to play last gets rows 0, 2 and 4, from the top.
fn parityScore(board, white) {
    let fillsLast = (board.getMovesWhite() == white) == (board.vacant().len() % 2 == 1);
    let count = 0;
    for disc in board.men(white) {
        if (disc.row % 2 == 0) == fillsLast { count += 1; }
    }
    count
}

// Keep pawns on your home row.
// Only they can take an enemy that is one step from winning.
fn homeRowScore(board, white) {
    (board.men(white) & board.row(if white { 0 } else { board.getRows() - 1 })).len()
}

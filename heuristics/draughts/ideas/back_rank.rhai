// Guard your back rank.
// Men left at home stop the enemy crowning, for as long as the enemy has men.
fn backRankScore(board, white) {
    if board.men(!white).is_empty() { return 0; }
    (board.men(white) & board.row(if white { 0 } else { board.getSize() - 1 })).len()
}

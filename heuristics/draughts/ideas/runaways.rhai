// Count the men that nothing can stop.
// A man with no enemy in the cone ahead of it is as good as crowned.
fn runawaysScore(board, white) {
    let back = if white { -1 } else { 1 };
    let watched = board.pieces(!white);
    for row in 1..board.getSize() {
        watched = watched | watched.shift(back, 1) | watched.shift(back, -1);
    }
    (board.men(white) - watched).len()
}

// Count the pawns that nothing can stop.
// No enemy is ahead of such a pawn, in its own column or the two beside it. The furthest counts most.
fn runawaysScore(board, white) {
    let back = if white { -1 } else { 1 };
    let enemies = board.men(!white);
    let watched = enemies.shift(back, -1) | enemies.shift(back, 0) | enemies.shift(back, 1);
    for row in 2..board.getSize() { watched = watched | watched.shift(back, 0); }
    let furthest = 0;
    for pawn in board.men(white) - watched {
        furthest = max(furthest, if white { pawn.row + 1 } else { board.getSize() - pawn.row });
    }
    furthest
}

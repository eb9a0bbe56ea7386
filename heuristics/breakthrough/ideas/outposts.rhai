// Advance where you cannot be taken.
// This counts the pawns in the enemy's half that no enemy attacks.
fn outpostsScore(board, white) {
    let half = board.getRows() / 2;
    let far = board.block(if white { board.getRows() - half } else { 0 }, 0, half, board.getColumns());
    let back = if white { -1 } else { 1 };
    let enemies = board.men(!white);
    ((board.men(white) & far) - enemies.shift(back, 1) - enemies.shift(back, -1)).len()
}

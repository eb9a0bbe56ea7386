// Leave no gap in your last line of defence.
// Only a pawn on the home row can take an enemy that is one step from winning.
fn lastLineScore(board, white) {
    let down = if white { 1 } else { -1 };
    let guards = board.men(white) & board.row(if white { 0 } else { board.getRows() - 1 });
    (guards.shift(down, 1) | guards.shift(down, -1)).len()
}

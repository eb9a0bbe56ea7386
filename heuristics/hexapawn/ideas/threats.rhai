// Count a pawn that can be taken for nothing.
// A search may stop just before the side to move takes it.
fn threatsScore(board, white) {
    if board.getMovesWhite() != white { return 0; }
    let down = if white { 1 } else { -1 };
    let pawns = board.men(white);
    let enemies = board.men(!white);
    let loose = enemies - enemies.shift(-down, 1) - enemies.shift(-down, -1);
    min((loose & (pawns.shift(down, 1) | pawns.shift(down, -1))).len(), 1)
}

// Push your men forward.
// Each row that a man has gone is one fewer before it is crowned.
fn advancementScore(board, white) {
    let rows = 0;
    for man in board.men(white) {
        rows += if white { man.row } else { board.getSize() - 1 - man.row };
    }
    rows
}

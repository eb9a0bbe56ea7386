// Material, and the race between pawns that nothing can stop.
//
// A pawn is passed when no enemy is ahead of it in its own column or the two beside it. Pawns
// only go forward, so it will arrive: the only question is who arrives first. This sees a win
// many plies before the search could.
const GAME = "hexapawn";
const PAWN = 100; // fixed
const RACE = 2000;

// The moves that a side's nearest passed pawn needs, or the board's size if it has none.
fn movesToArrive(board, white) {
    let size = board.getSize();
    let back = if white { -1 } else { 1 };
    let enemies = board.men(!white);
    let watched = enemies.shift(back, -1) | enemies.shift(back, 0) | enemies.shift(back, 1);
    for row in 2..size { watched = watched | watched.shift(back, 0); }
    let fewest = size;
    for pawn in board.men(white) - watched {
        fewest = min(fewest, if white { size - 1 - pawn.row } else { pawn.row });
    }
    fewest
}

fn worth(board, white) {
    let size = board.getSize();
    let moves = movesToArrive(board, white);
    term("material", white, PAWN * board.men(white).len())
        + term("passed pawn", white, if moves < size { RACE / (moves + 1) } else { 0 })
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

// Material, and a bonus for each pawn that has advanced and cannot be taken for nothing.
//
// A pawn cannot be blocked, since it has three ways forward: it can only be taken. So progress
// counts only while no enemy attacks the pawn, or a friend stands ready to take back.
const GAME = "breakthrough";
const PAWN = 100; // fixed
const ADVANCE = 120; // what the whole journey is worth

fn attacks(pawns, down) {
    pawns.shift(down, 1) | pawns.shift(down, -1)
}

fn worth(board, white) {
    let last = board.getRows() - 1;
    let down = if white { 1 } else { -1 };
    let pawns = board.men(white);
    let hanging = attacks(board.men(!white), -down) - attacks(pawns, down);
    let progress = 0;
    for pawn in pawns - hanging {
        let gone = if white { pawn.row } else { last - pawn.row };
        progress += ADVANCE * gone * gone / (last * last);
    }
    term("material", white, PAWN * pawns.len()) + term("advancement", white, progress)
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

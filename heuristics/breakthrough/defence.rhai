// Material, and a last line of defence with no gaps.
//
// An enemy on the row before one's own wins, unless it is taken at once, and only a pawn on the
// home row can take it. So what matters is how many squares of that row are covered, and not how
// many pawns stay at home: a few can cover them all, and the rest are free to attack.
const GAME = "breakthrough";
const PAWN = 100; // fixed
const COVERED = 30;
const ABREAST = 6; // two pawns side by side cover four squares in a row

fn worth(board, white) {
    let down = if white { 1 } else { -1 };
    let pawns = board.men(white);
    let guards = pawns & board.row(if white { 0 } else { board.getRows() - 1 });
    term("material", white, PAWN * pawns.len())
        + term("last line", white, COVERED * (guards.shift(down, 1) | guards.shift(down, -1)).len())
        + term("abreast", white, ABREAST * (pawns & pawns.shift(0, 1)).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

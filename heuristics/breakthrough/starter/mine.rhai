// Your heuristic. It returns a number: the higher, the better for
// getColor(). Each `term` is a named part, which plylab can show and
// weigh, and each constant is a number that it can tune. In a terminal,
// give each command --game breakthrough.
const GAME = "breakthrough";
const PAWN = 100; // fixed
const GUARD = 20;

// `white` is true for the side at the top of the board.
fn worth(board, white) {
    let pawns = board.men(white);
    let home = board.row(if white { 0 } else { board.getRows() - 1 });
    // Ideas to add: pawns that have advanced, pawns side by side,
    // pawns that can be taken for nothing.
    term("material", white, PAWN * pawns.len())
        + term("guard", white, GUARD * (pawns & home).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

// Your heuristic. It returns a number: the higher, the better for
// getColor(). Each `term` is a named part, which plylab can show and
// weigh, and each constant is a number that it can tune. In a terminal,
// give each command --game hexapawn.
const GAME = "hexapawn";
const PAWN = 100; // fixed
const GUARDED = 10;

// `white` is true for the side at the top of the board.
fn worth(board, white) {
    let pawns = board.men(white);
    let down = if white { 1 } else { -1 };
    let guarded = pawns & (pawns.shift(down, -1) | pawns.shift(down, 1));
    // Ideas to add: pawns that have advanced, pawns that nothing can stop,
    // board.mobility(white).
    term("material", white, PAWN * pawns.len())
        + term("guarded", white, GUARDED * guarded.len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

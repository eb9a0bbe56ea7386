// Your heuristic. It returns a number: the higher, the better for getColor().
// `plylab eval` shows its terms, `plylab ablate` what each is worth, and `plylab tune` sets the
// constants. Give each of them --game hexapawn.
const GAME = "hexapawn";
const PAWN = 100; // fixed
const GUARDED = 10;

// `white` is true for the side at the top of the board.
fn worth(board, white) {
    let pawns = board.men(white);
    let down = if white { 1 } else { -1 };
    let guarded = pawns & (pawns.shift(down, -1) | pawns.shift(down, 1));
    // Ideas to add: pawns that have advanced, pawns that nothing can stop, board.mobility(white).
    term("material", white, PAWN * pawns.len()) + term("guarded", white, GUARDED * guarded.len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

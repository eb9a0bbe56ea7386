// Your heuristic. It returns a number: the higher, the better for getColor().
// `plylab eval` shows its terms, `plylab ablate` what each is worth, and `plylab tune` sets the
// constants.
const GAME = "draughts";
const MAN = 100; // fixed
const KING = 200;
const GUARD = 3;

// `white` is true for the side at the top of the board.
fn worth(board, white) {
    let men = board.men(white);
    let home = board.row(if white { 0 } else { board.getSize() - 1 });
    // Ideas to add: men in the centre, men that have advanced, board.mobility(white).
    term("material", white, MAN * men.len() + KING * board.kings(white).len())
        + term("guard", white, GUARD * (men & home).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

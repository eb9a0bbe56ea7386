// Your heuristic. It returns a number: the higher, the better for
// getColor(). Each `term` is a named part, which plylab can show and
// weigh, and each constant is a number that it can tune.
const GAME = "draughts";
const MAN = 100; // fixed
const KING = 200;
const GUARD = 3;

// `white` is true for the side at the top, though draughts calls it Black.
fn worth(board, white) {
    let men = board.men(white);
    let home = board.row(if white { 0 } else { board.getSize() - 1 });
    let material = MAN * men.len() + KING * board.kings(white).len();
    // Ideas to add: men in the centre, men that have advanced,
    // board.mobility(white).
    term("material", white, material)
        + term("guard", white, GUARD * (men & home).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

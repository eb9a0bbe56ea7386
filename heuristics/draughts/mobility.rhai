// Material, and the number of steps that do not walk into a capture.
//
// A side with no safe move must give a piece away. board.mobility(white) counts every legal move,
// suicidal ones too, and shrinks when a capture is on offer; so this counts safe steps itself, by
// shifting whole sets at once.
const GAME = "draughts";
const MAN = 100; // fixed
const KING = 130;
const SAFE_STEP = 4;

// A side's pieces that can move `down` rows, where `down` is 1 or -1.
fn heading(board, white, down) {
    if white == (down == 1) { board.pieces(white) } else { board.kings(white) }
}

fn safeSteps(board, white, down, right) {
    let vacant = board.vacant();
    let landings = heading(board, white, down).shift(down, right) & vacant;
    let oncoming = heading(board, !white, -down);
    // An enemy straight ahead jumps into the square just left; one across needs a gap behind.
    let ahead = oncoming.shift(-down, -right);
    let across = oncoming.shift(-down, right) & vacant.shift(down, -right);
    let behind = heading(board, !white, down).shift(down, -right) & vacant.shift(-down, right);
    (landings - ahead - across - behind).len()
}

fn worth(board, white) {
    let going = |down| safeSteps(board, white, down, 1) + safeSteps(board, white, down, -1);
    term("material", white, MAN * board.men(white).len() + KING * board.kings(white).len())
        + term("safe steps", white, SAFE_STEP * (going.call(1) + going.call(-1)))
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

// Your heuristic. It returns a number: the higher, the better for
// getColor(). Each `term` is a named part, which plylab can show and
// weigh, and each constant is a number that it can tune. In a terminal,
// give each command --game othello.
const GAME = "othello";
const CORNER = 100; // fixed
const EDGE = 10;

// `white` is true for White, who moves second. A disc is a man.
fn worth(board, white) {
    let last = board.getSize() - 1;
    let discs = board.men(white);
    let ends = board.row(0) | board.row(last);
    let sides = board.column(0) | board.column(last);
    // Ideas to add: board.mobility(white), discs beside an empty corner,
    // discs that touch an empty square.
    term("corners", white, CORNER * (discs & ends & sides).len())
        + term("edges", white, EDGE * (discs & (ends ^ sides)).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

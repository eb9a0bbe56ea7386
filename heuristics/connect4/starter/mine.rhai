// Your heuristic. It returns a number: the higher, the better for
// getColor(). Each `term` is a named part, which plylab can show and
// weigh, and each constant is a number that it can tune. In a terminal,
// give each command --game connect4.
const GAME = "connect4";
const CENTRE = 10; // fixed
const NEIGHBOURS = 4;

// `white` is true for the side that moves first. A disc is a man, and
// row 0 is at the top.
fn worth(board, white) {
    let discs = board.men(white);
    let last = board.getColumns() - 1;
    let centre = board.column(last / 2) | board.column(last - last / 2);
    // Ideas to add: neighbours on a diagonal, lines of four that are still
    // open, empty squares that would make four.
    term("centre", white, CENTRE * (discs & centre).len())
        + term("neighbours", white, NEIGHBOURS * (discs & discs.shift(0, 1)).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

// Gives each square a worth: corners are good, and the squares beside them are bad.
//
// A disc in a corner can never be turned. A disc next to an empty corner gives the enemy
// something to trap, and so a way in. The board looks the same from each corner, so one small
// table serves all four: it is indexed by a square's distance from the two nearest edges.
const GAME = "othello";
const SQUARES = [
    [100, -20, 10, 5],
    [-20, -50, -2, -2],
    [10, -2, 1, 1],
    [5, -2, 1, 1],
];

// How far a row or a column is from the nearer edge, up to the table's last entry.
fn inwards(line) {
    min(min(line, getSize() - 1 - line), 3)
}

fn worth(board, white) {
    let total = 0;
    for disc in board.men(white) { total += SQUARES[inwards(disc.row)][inwards(disc.col)]; }
    term("squares", white, total)
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

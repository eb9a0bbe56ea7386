// Keeps many moves in hand, and few discs on the frontier.
//
// A side with few moves must soon play one that gives a corner away. board.mobility(white) counts
// today's moves. Tomorrow's come from the enemy's frontier, its discs that touch an empty square,
// since every move is made beside one of those.
const GAME = "othello";
const CORNER = 400; // fixed
const MOVE = 20;
const FRONTIER = -12;

// A set, with every square that touches it.
fn widened(squares) {
    let across = squares | squares.shift(0, 1) | squares.shift(0, -1);
    across | across.shift(1, 0) | across.shift(-1, 0)
}

fn worth(board, white) {
    let last = getSize() - 1;
    let corners = (board.row(0) | board.row(last)) & (board.column(0) | board.column(last));
    let discs = board.men(white);
    term("corners", white, CORNER * (discs & corners).len())
        + term("mobility", white, MOVE * board.mobility(white))
        + term("frontier", white, FRONTIER * (discs & widened(board.vacant())).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

// The strongest one written by hand: mobility, corners and stable discs, weighed by the stage of the game.
//
// Early on, moves in hand matter and discs do not. At the end only discs count, and above all those
// that can no longer be turned. `plylab tune --tables` found the weights.
const GAME = "othello";
const MOVE = 100; // fixed

// Pairs are [with an empty board, with a full one]; the value slides from one to the other.
const CORNER = [1036, 111];
const STABLE = [42, 80]; // a disc that can never be turned
const DISC = [-52, 35];
const EDGE = [74, -7];
const DIAGONAL_TO_CORNER = [-973, -191]; // while that corner is empty
const NEXT_TO_CORNER = [-270, -72];
const FRONTIER = [3, -86]; // a disc that touches an empty square
const ACCESS = [13, -26]; // an empty square that touches an enemy disc
const TEMPO = [-47, -93]; // having the move
const LAST_MOVE = [12, 102]; // being due to fill the last square

// A set, with every square that touches it.
fn widened(squares) {
    let across = squares | squares.shift(0, 1) | squares.shift(0, -1);
    across | across.shift(1, 0) | across.shift(-1, 0)
}

// A disc cannot be turned along a line if it has the edge, or a stable friend, on one side. It is
// stable if that holds for all four lines, so stability spreads out from the corners.
fn stable(board, discs, corners) {
    let all = board.block(0, 0, getSize(), getSize());
    let found = discs & corners;
    while !found.is_empty() {
        let others = all - found;
        let grown = discs;
        for way in [[0, 1], [1, 0], [1, 1], [1, -1]] {
            grown = grown - (others.shift(way[0], way[1]) & others.shift(-way[0], -way[1]));
        }
        if grown == found { break; }
        found = grown;
    }
    found
}

fn weigh(board, pair, count) {
    let empty = board.vacant().len();
    let squares = getSize() * getSize();
    count * (pair[0] * empty + pair[1] * (squares - empty)) / squares
}

fn worth(board, white) {
    let last = getSize() - 1;
    let ends = board.row(0) | board.row(last);
    let sides = board.column(0) | board.column(last);
    let corners = ends & sides;
    let edges = ends | sides;
    let discs = board.men(white);
    let vacant = board.vacant();
    let risky = discs & widened(corners & vacant);
    let moving = board.getMovesWhite() == white;
    let fillsLast = moving == (vacant.len() % 2 == 1);

    // The square root makes a third move worth more than a thirteenth.
    term("mobility", white, to_int(3 * MOVE * sqrt(board.mobility(white))))
        + term("corners", white, weigh(board, CORNER, (discs & corners).len()))
        + term("stable discs", white, weigh(board, STABLE, stable(board, discs, corners).len()))
        + term("discs", white, weigh(board, DISC, discs.len()))
        + term("edges", white, weigh(board, EDGE, (discs & edges).len()))
        + term("risky squares", white, weigh(board, DIAGONAL_TO_CORNER, (risky - edges).len())
            + weigh(board, NEXT_TO_CORNER, (risky & edges).len()))
        + term("frontier", white, weigh(board, FRONTIER, (discs & widened(vacant)).len())
            + weigh(board, ACCESS, (vacant & widened(board.men(!white))).len()))
        + term("turn", white, weigh(board, TEMPO, if moving { 1 } else { 0 })
            + weigh(board, LAST_MOVE, if fillsLast { 1 } else { 0 }))
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

// Counts the empty squares that would make four, and asks who will get to play them.
//
// Neither side will play just below the other's threat, so the other columns fill up first. The
// turns then fall so that the side which fills the board's last square gets rows 0, 2 and 4, from
// the top, and its opponent gets the rest. A threat on one's own rows is usually a win.
const GAME = "connect4";
const CENTRE = 10; // fixed
const THREAT = 30;
const OWN_ROW = 90;

fn threats(board, white) {
    let discs = board.men(white);
    let found = discs - discs;
    for way in [[0, 1], [1, 0], [1, 1], [1, -1]] {
        // The squares with a disc so many steps away along this line.
        let at = |steps| discs.shift(steps * way[0], steps * way[1]);
        found = found | (at.call(1) & at.call(2) & (at.call(3) | at.call(-1)))
            | (at.call(-1) & at.call(-2) & (at.call(-3) | at.call(1)));
    }
    found & board.vacant()
}

fn worth(board, white) {
    let fillsLast = (board.getMovesWhite() == white) == (board.vacant().len() % 2 == 1);
    let total = 0;
    for square in threats(board, white) {
        total += if (square.row % 2 == 0) == fillsLast { THREAT + OWN_ROW } else { THREAT };
    }
    let inwards = 0;
    for disc in board.men(white) { inwards += min(disc.col, board.getColumns() - 1 - disc.col); }
    term("threats", white, total) + term("centre", white, CENTRE * inwards)
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

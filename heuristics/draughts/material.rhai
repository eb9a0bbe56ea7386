// Counts pieces with sets, and prices a king at little more than a man.
//
// Counting in hundredths leaves room for finer ideas later. Each idea is scored once for a side,
// and the opponent's score is subtracted: that keeps a heuristic fair to both colours.
const GAME = ["draughts", "international"];
const MAN = 100; // fixed
const KING = 130;

fn worth(board, white) {
    term("men", white, MAN * board.men(white).len())
        + term("kings", white, KING * board.kings(white).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

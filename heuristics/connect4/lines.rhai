// Scores every line of four squares that a side could still fill.
//
// A line with an enemy disc in it is worth nothing. An open one is worth more with each disc.
// Shifting a set back along a direction puts what stands further on over the line's first square,
// so all the lines of one direction are judged at once.
const GAME = "connect4";
const ONE = 10; // fixed
const TWO = 30; // more, for a second disc
const THREE = 60; // and more again, for a third

fn linesAlong(board, white, down, right) {
    let discs = board.men(white);
    let usable = discs | board.vacant();
    let open = usable;
    for step in 1..4 { open = open & usable.shift(-step * down, -step * right); }
    // The first squares of the open lines that hold at least one disc, two, and three.
    let one = open & discs;
    let two = open - open;
    let three = two;
    for step in 1..4 {
        let next = open & discs.shift(-step * down, -step * right);
        three = three | (two & next);
        two = two | (one & next);
        one = one | next;
    }
    ONE * one.len() + TWO * two.len() + THREE * three.len()
}

fn worth(board, white) {
    term("rows", white, linesAlong(board, white, 0, 1))
        + term("columns", white, linesAlong(board, white, 1, 0))
        + term("diagonals", white, linesAlong(board, white, 1, 1) + linesAlong(board, white, 1, -1))
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

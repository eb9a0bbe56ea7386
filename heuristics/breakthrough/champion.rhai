// The strongest heuristic here: who wins each exchange, the last line of defence, and the race.
//
// No capture is forced, so a search often stops in the middle of a fight. This settles each one by
// counting the attackers and the defenders of a square. `plylab tune --tables` found the weights.
// They overlap, so one means little alone.
const GAME = "breakthrough";
const PAWN = 100; // fixed
const ARRIVING = 3000; // fixed

// By the steps that a pawn still has to go: one, two, and so on. The last entry serves for more.
const PAWNS = [21, 45, 7, 8, -3, 21];
const SAFE_PAWNS = [-18, 105, 86, 9, 25, 29]; // more, if the enemy cannot win it
const SAFE_STEPS = [106, 16, 23, 3, -4, 19]; // a square that a pawn can safely step to

const HOME = -15;
const COVERED = 21; // a square that a pawn on the home row attacks
const EDGE = -5;
const GUARDED = -16; // a friend stands ready to take back
const ABREAST = 16;
const IN_FILE = 14; // a friend stands straight behind
const FREE_CAPTURE = 136; // the mover can win a pawn
const THREAT = -36; // the waiter could
const TEMPO = 37;

// The squares that a side attacks at least once, and those that it attacks twice.
fn attacks(board, white) {
    let down = if white { 1 } else { -1 };
    let left = board.men(white).shift(down, -1);
    let right = board.men(white).shift(down, 1);
    #{ once: left | right, twice: left & right }
}

fn total(board, white, table, squares) {
    let sum = 0;
    for steps in 1..getRows() {
        let row = board.row(if white { getRows() - 1 - steps } else { steps });
        sum += table[min(steps, table.len()) - 1] * (squares & row).len();
    }
    sum
}

fn worth(board, white) {
    let down = if white { 1 } else { -1 };
    let pawns = board.men(white);
    let moving = board.getMovesWhite() == white;
    let ours = attacks(board, white);
    let theirs = attacks(board, !white);
    // The squares with more attackers than defenders, each way round.
    let lost = (theirs.once - ours.once) | (theirs.twice - ours.twice);
    let won = (ours.once - theirs.once) | (ours.twice - theirs.twice);

    // A pawn that steps diagonally is no longer one of its new square's defenders.
    let straight = (pawns.shift(down, 0) & board.vacant()) - lost;
    let diagonal = won - pawns;
    let nearest = pawns & board.row(if white { getRows() - 2 } else { 1 });
    let arrives = !(if moving { nearest } else { nearest - theirs.once }).is_empty();
    let guards = pawns & board.row(if white { 0 } else { getRows() - 1 });
    let covered = guards.shift(down, 1) | guards.shift(down, -1);
    let structure = EDGE * (pawns & (board.column(0) | board.column(getColumns() - 1))).len()
        + GUARDED * (pawns & ours.once).len()
        + ABREAST * (pawns & pawns.shift(0, 1)).len()
        + IN_FILE * (pawns & pawns.shift(down, 0)).len();
    let prey = min((board.men(!white) & won).len(), 1);

    // If both sides are about to arrive, the mover is first.
    term("arriving", white, if !arrives { 0 } else if moving { 2 * ARRIVING } else { ARRIVING })
        + term("material", white, PAWN * pawns.len())
        + term("advancement", white, total(board, white, PAWNS, pawns)
            + total(board, white, SAFE_PAWNS, pawns - lost))
        + term("safe steps", white, total(board, white, SAFE_STEPS, straight | diagonal))
        + term("last line", white, HOME * guards.len() + COVERED * covered.len())
        + term("structure", white, structure)
        + term("initiative", white, if moving { TEMPO + FREE_CAPTURE * prey } else { THREAT * prey })
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

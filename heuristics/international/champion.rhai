// The strongest one written by hand: formations, safe steps and the race to crown, by the stage of the game.
//
// One flying king usually holds a draw against three, so the first king is worth far more than the
// next, and a lead counts for less once the enemy has one. `plylab tune --tables` found the weights.
const GAME = "international";
const MAN = 100; // fixed
const KING = 198;
const FIRST_KING = 107;
const TRADE = 307; // a lead in pieces, divided by those left: exchanges suit the side ahead

// Pairs are [with a full board, with an empty one]; the value slides from one to the other.
const PROGRESS = [-3, 3]; // each row that a man has gone
const HOME = [12, 9];
const CENTRE = [10, 1]; // a man in the middle columns
const EDGE = [4, -1];
const LOPSIDED = [-6, -9]; // each man more on one wing than on the other
const BACKED = [0, -1]; // a man with a friend behind it
const CHAIN = [1, 1]; // a man between two friends
const LOOSE = [-5, 0]; // a man between two empty squares
const SAFE_STEP = [3, 5];
const THREAT = [23, 25]; // a capture that the enemy must answer
const TEMPO = [23, 19]; // having the move

// A man that is one, two or three steps from its crown, and more if its path there is open.
const NEAR_CROWN = [44, 20, 1];
const RUNAWAY = [112, 80, 50];

fn weigh(board, pair, count) {
    let full = getSize() * (getSize() - 2) / 2;
    let pieces = min((board.pieces(true) | board.pieces(false)).len(), full);
    count * (pair[0] * pieces + pair[1] * (full - pieces)) / full
}

// How many times one of some men stands between two of a set, along a diagonal.
fn between(men, squares) {
    (men & squares.shift(1, 1) & squares.shift(-1, -1)).len()
        + (men & squares.shift(1, -1) & squares.shift(-1, 1)).len()
}

// The steps in one direction after which no enemy next to the man can jump it.
fn safeSteps(board, white, down, right) {
    let vacant = board.vacant();
    let enemies = board.pieces(!white);
    let attacked = enemies.shift(-down, -right)
        | (enemies.shift(-down, right) & vacant.shift(down, -right))
        | (enemies.shift(down, -right) & vacant.shift(-down, right));
    ((board.men(white).shift(down, right) & vacant) - attacked).len()
}

fn race(board, white, down) {
    let men = board.men(white);
    let enemies = board.pieces(!white);
    let open = board.vacant() - enemies.shift(-down, 1) - enemies.shift(-down, -1);
    let path = board.row(if white { getSize() - 1 } else { 0 });
    let sum = 0;
    for steps in 1..=3 {
        path = (path & open).shift(-down, 1) | (path & open).shift(-down, -1);
        let row = board.row(if white { getSize() - 1 - steps } else { steps });
        sum += NEAR_CROWN[steps - 1] * (men & row).len();
        // An enemy king can stop a man from afar.
        if board.kings(!white).is_empty() { sum += RUNAWAY[steps - 1] * min((men & path).len(), 1); }
    }
    sum
}

fn worth(board, white) {
    let size = getSize();
    let down = if white { 1 } else { -1 };
    let men = board.men(white);
    let kings = board.kings(white).len();
    let moving = board.getMovesWhite() == white;

    let rows = 0;
    for man in men { rows += if white { man.row } else { size - 1 - man.row }; }
    let margin = size / 3;
    let squares = weigh(board, CENTRE, (men & board.block(0, margin, size, size - 2 * margin)).len())
        + weigh(board, EDGE, (men & (board.column(0) | board.column(size - 1))).len());
    let left = (men & board.block(0, 0, size, size / 2)).len();
    let backed = (men & men.shift(down, 1)).len() + (men & men.shift(down, -1)).len();
    let formation = weigh(board, BACKED, backed) + weigh(board, CHAIN, between(men, men))
        + weigh(board, LOOSE, between(men, board.vacant()));
    let steps = safeSteps(board, white, down, 1) + safeSteps(board, white, down, -1);
    let guards = (men & board.row(if white { 0 } else { size - 1 })).len();
    let initiative = if moving {
        weigh(board, TEMPO, 1)
    } else {
        weigh(board, THREAT, min(board.jumpers(white).len(), 2))
    };

    term("material", white, MAN * men.len() + KING * kings + FIRST_KING * min(kings, 1))
        + term("advancement", white, weigh(board, PROGRESS, rows))
        + term("race", white, race(board, white, down))
        + term("home row", white, weigh(board, HOME, guards))
        + term("squares", white, squares)
        + term("balance", white, weigh(board, LOPSIDED, abs(2 * left - men.len())))
        + term("formation", white, formation)
        + term("safe steps", white, weigh(board, SAFE_STEP, steps))
        + term("initiative", white, initiative)
}

fn evaluatePosition(board) {
    let us = getColor();
    let ours = board.pieces(us).len();
    let theirs = board.pieces(!us).len();
    // Exchanges help only while the side behind has no king to hold the draw with.
    let canHold = !board.kings(if ours > theirs { !us } else { us }).is_empty();
    let trade = if canHold { 0 } else { TRADE * (ours - theirs) / max(ours + theirs, 1) };
    worth(board, us) - worth(board, !us) + term("trading down", trade)
}

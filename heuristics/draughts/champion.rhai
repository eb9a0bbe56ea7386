// The strongest one written by hand: what the others know and more, weighed by `plylab tune --tables`.
//
// Two habits carry it. Each idea is asked of a whole set at once, which is quick. And where a
// weight may depend on the square or the stage of the game, it is a table, for tuning to fill in.
// Tables of squares are drawn for the top side, home row first, and stretched to fit any board.
// They overlap, so an entry means little alone.
const GAME = "draughts";
const MAN = 100; // fixed

// Pairs are [with a full board, with an empty one]; the value slides from one to the other.
const KING = [126, 125];
const ONLY_KINGS = [20, 13]; // having a king while the enemy has none
const TEMPO = [-3, 4]; // having the move
const THREAT = [11, 11]; // a capture that the enemy must answer
const STUCK = [-4, -1]; // a man with no safe step
const TRAPPED = [-45, -5]; // a king with none
const LOOSE = [3, 2]; // a piece with both ends of a diagonal open: exposed, but free to move
const HOLE = [-1, -3]; // an empty square between two pieces, where a king would attack both
const RUNAWAY = [19, 10]; // a man with an unwatched path to the far row
const TRADE = 350; // a lead in pieces, divided by those left: exchanges suit the side ahead
const OPPOSITION = 1; // the last free step, in an ending with equal numbers
const HUNT = 3; // fixed
const EXILE = 5; // fixed
const FEW_STEPS = [-40, -11, -6, -3, -1, 1]; // by the number of safe steps left

// The home row's four squares, read as a binary number with square 1 as its lowest digit.
const BACK_RANK = [-28, -9, -16, 13, -6, 30, 8, 50, -45, -26, -24, 5, -17, 18, 2, 48];

const MEN_EARLY = [
    -27, -8, -41, 2,
    -5, -8, -12, -3,
    -5, 21, -3, -8,
    -21, -13, -4, -29,
    -34, -34, -42, -31,
    -43, -19, -40, -20,
    14, -2, -3, -25,
];
const MEN_LATE = [
    4, 1, 8, 10,
    6, -16, -13, -13,
    -14, -30, -12, 4,
    10, -10, -19, 2,
    4, 7, 9, 11,
    19, 6, 19, 7,
    -3, 6, 7, 18,
];
const KINGS = [
    5, 1, 1, -6,
    5, 0, 1, -3,
    1, 2, 0, -1,
    3, 2, 4, 1,
    1, 4, 3, 4,
    1, 1, 3, 1,
    0, 2, 1, 3,
    -6, 1, 2, 2,
];

// A man on this square with a friend behind it on the left, behind it on the right, or beside it.
const BACKED_LEFT = [
    0, 0, 0, 0,
    0, 13, 9, 0,
    9, -1, 0, -4,
    0, -3, -3, -1,
    7, 1, 7, 6,
    0, 9, -3, -8,
    3, -6, -3, 5,
];
const BACKED_RIGHT = [
    0, 0, 0, 0,
    -1, 7, 15, 7,
    -2, -1, -1, 0,
    3, 0, -1, 5,
    -1, 2, 2, 0,
    0, -4, -3, 11,
    -2, -9, -6, 0,
];
const ABREAST = [
    0, -4, 6, -3,
    0, 4, 9, 4,
    0, 1, 3, 0,
    0, 5, 4, 7,
    0, 10, 4, 1,
    0, 6, -3, 3,
    0, -3, -10, -1,
];

// Cramps: a man on this square with an enemy ahead on the left, on the right, or two rows on.
const FACING_LEFT = [
    8, 6, -1, 3,
    0, 1, 4, 6,
    -4, -3, 4, 3,
    0, -1, 0, 1,
    -4, -4, 3, 4,
    0, -6, -4, -1,
    -3, 2, -6, -8,
];
const FACING_RIGHT = [
    0, -1, 10, 0,
    9, 5, 9, -3,
    0, 1, 4, 0,
    8, 1, -1, -8,
    -4, -1, 0, 0,
    3, -9, -5, -9,
    -10, 1, 0, 0,
];
const OPPOSED = [
    6, 1, 4, -1,
    1, 2, 0, 1,
    0, -2, -1, 0,
    -1, 0, 2, 0,
    -2, 0, -1, -1,
    1, -4, -1, -6,
    0, 0, 0, 0,
];

// How full the board is, from 0 to 32.
fn phase(board) {
    let pieces = (board.pieces(true) | board.pieces(false)).len();
    min(32, 32 * pieces / (getSize() * ((getSize() - 2) / 2)))
}

fn blend(board, early, late) {
    (early * phase(board) + late * (32 - phase(board))) / 32
}

fn total(table, white, set) {
    let last = getSize() - 1;
    let sum = 0;
    for square in set {
        let row = if white { square.row } else { last - square.row };
        let col = if white { square.col } else { last - square.col };
        sum += table[min(row * 7 / last, table.len() / 4 - 1) * 4 + col * 4 / getSize()];
    }
    sum
}

// A side's pieces that can move `down` rows, where `down` is 1 or -1.
fn heading(board, white, down) {
    if white == (down == 1) { board.pieces(white) } else { board.kings(white) }
}

// The pieces that can step one way without being jumped for it.
fn safe(board, white, down, right) {
    let vacant = board.vacant();
    let oncoming = heading(board, !white, -down);
    let ahead = oncoming.shift(-down, -right);
    let across = oncoming.shift(-down, right) & vacant.shift(down, -right);
    let behind = heading(board, !white, down).shift(down, -right) & vacant.shift(-down, right);
    heading(board, white, down) & (vacant - ahead - across - behind).shift(-down, -right)
}

fn runaways(board, white, down) {
    let enemies = board.pieces(!white);
    let open = board.vacant() - enemies.shift(-down, 1) - enemies.shift(-down, -1);
    let path = open & board.row(if white { getSize() - 1 } else { 0 });
    let starts = path.shift(-down, 1) | path.shift(-down, -1);
    for row in 0..3 {
        path = starts & open;
        starts = starts | path.shift(-down, 1) | path.shift(-down, -1);
    }
    starts & board.men(white)
}

fn backRank(board, white) {
    let pattern = 0;
    for man in board.men(white) & board.row(if white { 0 } else { getSize() - 1 }) {
        pattern |= 1 << ((if white { man.col } else { getSize() - 1 - man.col }) * 4 / getSize());
    }
    BACK_RANK[pattern] * min(board.men(!white).len(), 6) / 6
}

// The squares with one of a set on both sides of them, along a diagonal.
fn between(set) {
    (set.shift(1, 1) & set.shift(-1, -1)) | (set.shift(1, -1) & set.shift(-1, 1))
}

fn weigh(board, pair, count) {
    blend(board, pair[0] * count, pair[1] * count)
}

fn worth(board, white) {
    let down = if white { 1 } else { -1 };
    let men = board.men(white);
    let kings = board.kings(white);
    let enemies = board.men(!white);
    let moving = board.getMovesWhite() == white;

    let free = men - men;
    let steps = 0;
    for way in [[1, 1], [1, -1], [-1, 1], [-1, -1]] {
        let able = safe(board, white, way[0], way[1]);
        free = free | able;
        steps += able.len();
    }
    let alone = if !kings.is_empty() && board.kings(!white).is_empty() { 1 } else { 0 };
    let threats = if moving { 0 } else { min(board.jumpers(white).len(), 2) };
    let formation = total(BACKED_LEFT, white, men & men.shift(down, down))
        + total(BACKED_RIGHT, white, men & men.shift(down, -down))
        + total(ABREAST, white, men & men.shift(0, 2 * down));
    let cramps = total(FACING_LEFT, white, men & enemies.shift(-down, down))
        + total(FACING_RIGHT, white, men & enemies.shift(-down, -down))
        + total(OPPOSED, white, men & enemies.shift(-2 * down, 0));

    term("material", white, MAN * men.len() + weigh(board, KING, kings.len()))
        + term("only kings", white, weigh(board, ONLY_KINGS, alone))
        + term("men's squares", white, blend(board, total(MEN_EARLY, white, men), total(MEN_LATE, white, men)))
        + term("kings' squares", white, total(KINGS, white, kings))
        + term("back rank", white, backRank(board, white))
        + term("formation", white, formation)
        + term("cramps", white, cramps)
        + term("mobility", white, FEW_STEPS[min(steps, 5)] + weigh(board, STUCK, (men - free).len()))
        + term("trapped kings", white, weigh(board, TRAPPED, (kings - free).len()))
        + term("runaways", white, weigh(board, RUNAWAY, runaways(board, white, down).len()))
        + term("weak spots", white, weigh(board, LOOSE, (board.pieces(white) & between(board.vacant())).len())
            + weigh(board, HOLE, (board.vacant() & between(men | kings)).len()))
        + term("initiative", white, weigh(board, THREAT, threats) + weigh(board, TEMPO, if moving { 1 } else { 0 }))
}

// How near a side's kings are to their prey. Without this they wander until the game is drawn.
fn nearness(board, white) {
    let sum = 0;
    for king in board.kings(white) {
        let nearest = getSize();
        for prey in board.pieces(!white) {
            nearest = min(nearest, max(abs(king.row - prey.row), abs(king.col - prey.col)));
        }
        sum += getSize() - max(nearest, 2);
    }
    sum
}

// With equal numbers, the mover has the opposition if an odd number stand on alternate rows.
fn opposition(board) {
    let count = 0;
    for piece in board.pieces(true) | board.pieces(false) { count += piece.row % 2; }
    if (count % 2 == 1) == (board.getMovesWhite() == getColor()) { 1 } else { -1 }
}

// The leader's score for closing in, and for driving kings away from the double corners, where
// they can shuffle for ever. Each step away must pay, or a search puts off the chase.
fn hunt(board, white) {
    let exile = 0;
    for king in board.kings(!white) {
        exile += min(king.row + king.col, 2 * (getSize() - 1) - king.row - king.col);
    }
    HUNT * nearness(board, white) + EXILE * exile
}

fn evaluatePosition(board) {
    let us = getColor();
    let lead = board.pieces(us).len() - board.pieces(!us).len();
    let pieces = max(board.pieces(us).len() + board.pieces(!us).len(), 1);
    let value = term("trading down", TRADE * lead / pieces);
    if (board.men(us) | board.men(!us)).is_empty() {
        // Among kings alone, good squares would only distract from the hunt.
        value += term("material", KING[1] * lead);
    } else {
        value += worth(board, us) - worth(board, !us);
    }
    if pieces > getSize() { return value; }
    if lead == 0 { return value + term("opposition", OPPOSITION * opposition(board)); }
    value + term("hunting", if lead > 0 { hunt(board, us) } else { -hunt(board, !us) })
}

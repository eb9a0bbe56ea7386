// The strongest heuristic here: open lines, and threats weighed by who will get to play them.
//
// It joins `lines` and `threats`, and sees three things more: a threat just above the enemy's will
// never be played, a move just below the enemy's is no move at all, and some threats win at once.
// `plylab tune --tables` found the weights. They overlap, so one means little alone.
const GAME = "connect4";
const CENTRE = 10; // fixed
const WON = 50000; // fixed

// Pairs are [for the side that fills the board's last square, for its opponent].
const OWN_ROW = [551, -347]; // a threat on a row that falls to this side when the board fills
const OTHER_ROW = [509, -278];
const ANY_OWN_ROW = [646, 2498]; // more, for the first such threat
const DISC_ON_OWN_ROW = [76, 62];
const STACKED = -15; // a threat just above another
const FORCING = 141; // a threat that the enemy must block now
const SAFE_MOVE = 260; // a move that does not open the square of an enemy threat
const TEMPO = 297;

// Open lines with at least one disc, and with two: [in a row, in a column, on a diagonal].
const ONE = [76, 67, 131];
const TWO = [127, 70, 101];

fn threats(board, white) {
    let discs = board.men(white);
    let found = discs - discs;
    for way in [[0, 1], [1, 0], [1, 1], [1, -1]] {
        let at = |steps| discs.shift(steps * way[0], steps * way[1]);
        found = found | (at.call(1) & at.call(2) & (at.call(3) | at.call(-1)))
            | (at.call(-1) & at.call(-2) & (at.call(-3) | at.call(1)));
    }
    found & board.vacant()
}

fn linesAlong(board, white, down, right, kind) {
    let discs = board.men(white);
    let usable = discs | board.vacant();
    let open = usable;
    let one = discs;
    let two = discs - discs;
    for step in 1..4 {
        let next = discs.shift(-step * down, -step * right);
        open = open & usable.shift(-step * down, -step * right);
        two = two | (one & next);
        one = one | next;
    }
    ONE[kind] * (one & open).len() + TWO[kind] * (two & open).len()
}

// The rows that fall to a side when the other columns are full.
fn ownRows(board, fillsLast) {
    let even = board.row(0);
    for row in range(2, getRows(), 2) { even = even | board.row(row); }
    if fillsLast { even } else { even.shift(1, 0) }
}

fn worth(board, white, ours, theirs) {
    let discs = board.men(white);
    let vacant = board.vacant();
    let playable = vacant - vacant.shift(-1, 0);
    let moving = board.getMovesWhite() == white;
    let fillsLast = moving == (vacant.len() % 2 == 1);
    let role = if fillsLast { 0 } else { 1 };
    let rows = ownRows(board, fillsLast);

    let urgent = (ours & playable).len();
    let unstoppable = urgent > 1 || !(ours & (ours & playable).shift(-1, 0)).is_empty();
    let wins = if moving { urgent > 0 } else { unstoppable && (theirs & playable).is_empty() };
    let lasting = ours - playable - theirs.shift(-1, 0);
    let good = (lasting & rows).len();
    let waiting = OWN_ROW[role] * good + ANY_OWN_ROW[role] * min(good, 1)
        + OTHER_ROW[role] * (lasting - rows).len()
        + STACKED * (lasting & ours.shift(1, 0)).len();
    let lines = linesAlong(board, white, 0, 1, 0) + linesAlong(board, white, 1, 0, 1)
        + linesAlong(board, white, 1, 1, 2) + linesAlong(board, white, 1, -1, 2);
    let inwards = 0;
    for disc in discs { inwards += min(disc.col, getColumns() - 1 - disc.col); }

    term("wins at once", white, if wins { WON } else { 0 })
        + term("threats", white, waiting + FORCING * urgent)
        + term("open lines", white, lines)
        + term("squares", white, CENTRE * inwards + DISC_ON_OWN_ROW[role] * (discs & rows).len())
        + term("safe moves", white, SAFE_MOVE * (playable - theirs.shift(1, 0)).len())
        + term("turn", white, if moving { TEMPO } else { 0 })
}

fn evaluatePosition(board) {
    let us = getColor();
    let ours = threats(board, us);
    let theirs = threats(board, !us);
    worth(board, us, ours, theirs) - worth(board, !us, theirs, ours)
}

// Stronger still, on 8×8 only: patterns whose weights were learnt by `plylab train` alone.
//
// It is `patterns` with more of everything, and with a few of the champion's ideas to weigh. Most
// weights come in pairs: one that always counts, and one that counts more as the board empties.
const GAME = "draughts";
const SIZE = if getSize() == 8 { 8 } else { throw "master plays only on 8×8" };
const MAN = 100; // fixed
const HUNT = 3; // fixed
const EXILE = 5; // fixed

// The top left cells of the windows, as [row, col].
const WIDE = [
    [0, 0], [0, 2], [0, 4], [1, 0], [1, 2], [1, 4], [2, 0], [2, 2], [2, 4],
    [3, 0], [3, 2], [3, 4], [4, 0], [4, 2], [4, 4], [1, 1], [1, 3], [3, 1], [3, 3],
];
const SMALL = [[0, 0], [0, 2], [0, 4], [2, 0], [2, 4], [3, 0], [3, 4], [5, 0], [5, 2], [5, 4]];

const WINDOWS = weights([WIDE.len(), 6561, 2]); // the men in 4×4 cells
const BANDS = weights([7, 6561, 2]); // the men in two rows
const HOMES = weights([2, 65536]); // a side's men in its own half
const CROWDS = weights([SMALL.len(), 15625]); // the men and kings in 3×4 cells
const KINGS = weights([2, 32, 2]); // by side and square
const FACING = weights([2, 32, 2, 32]); // a king's square, with an enemy man's or king's
const LEAD = weights([4, 2]); // in men, kings, trapped kings and runaways
const STEPS = weights([8, 8, 2]); // by each side's safe steps
const THREATS = weights([3, 8]); // by the enemy's jumpers, and the mover's safe steps
const OPPOSITION = weights([2, 25]); // by who has it, and the number of pieces
const COUNTS = weights([13, 13, 4, 4, 2]); // by the pieces and kings: to add, and to multiply by

// A side's pieces, with the board turned so that the side to move is at the top.
fn army(board, white) {
    let men = if board.getMovesWhite() { board.men(white) } else { board.men(white).turned() };
    let kings = if board.getMovesWhite() { board.kings(white) } else { board.kings(white).turned() };
    #{ men: men, kings: kings, all: men | kings }
}

fn add(pair, times) {
    this.always += pair[0] * times;
    this.late += pair[1] * times;
}

// The squares from which a piece can step one way without being jumped for it.
fn safe(vacant, oncoming, following, down, right) {
    let ahead = oncoming.shift(-down, -right);
    let across = oncoming.shift(-down, right) & vacant.shift(down, -right);
    let behind = following.shift(down, -right) & vacant.shift(-down, right);
    (vacant - ahead - across - behind).shift(-down, -right)
}

// A side's safe steps, its kings that have none, and its men with an unwatched path to `goal`.
fn freedom(vacant, own, other, down, goal) {
    let steps = 0;
    let trapped = own.kings;
    for right in [1, -1] {
        let on = own.all & safe(vacant, other.all, other.kings, down, right);
        let back = own.kings & safe(vacant, other.kings, other.all, -down, right);
        steps += on.len() + back.len();
        trapped = trapped - on - back;
    }
    let open = vacant - other.all.shift(-down, 1) - other.all.shift(-down, -1);
    let starts = goal;
    for row in 0..4 {
        let path = starts & open;
        starts = starts | path.shift(-down, 1) | path.shift(-down, -1);
    }
    #{ steps: min(steps, 7), trapped: trapped.len(), runaways: (starts & own.men).len() }
}

fn addMen(board, own, other) {
    for place in 0..WIDE.len() {
        let window = board.block(WIDE[place][0], WIDE[place][1], 4, 4);
        this.add(WINDOWS[place][window.pattern(own.men, other.men)], 1);
    }
    for row in 0..7 { this.add(BANDS[row][board.block(row, 0, 2, 8).pattern(own.men, other.men)], 1); }
    this.always += HOMES[0][board.block(0, 0, 4, 8).pattern(own.men)]
        + HOMES[1][board.block(4, 0, 4, 8).pattern(other.men)];
}

fn addKings(side, own, other) {
    for king in own.kings {
        let facing = FACING[side][king.number - 1];
        this.add(KINGS[side][king.number - 1], 1);
        for man in other.men { this.always += facing[0][man.number - 1]; }
        if side == 0 { for rival in other.kings { this.always += facing[1][rival.number - 1]; } }
    }
}

// What the places of the pieces are worth to the side to move.
fn placement(board, own, other, pieces) {
    let sum = #{ always: 0.0, late: 0.0 };
    sum.addMen(board, own, other);
    if !(own.kings | other.kings).is_empty() {
        sum.addKings(0, own, other);
        sum.addKings(1, other, own);
        for place in 0..SMALL.len() {
            let window = board.block(SMALL[place][0], SMALL[place][1], 3, 4);
            sum.always += CROWDS[place][window.pattern(own.men, other.men, own.kings, other.kings)];
        }
    }
    let vacant = board.block(0, 0, SIZE, SIZE) - own.all - other.all;
    let free = freedom(vacant, own, other, 1, board.row(7));
    let rival = freedom(vacant, other, own, -1, board.row(0));
    sum.add(STEPS[free.steps][rival.steps], 1);
    sum.add(LEAD[0], own.men.len() - other.men.len());
    sum.add(LEAD[1], own.kings.len() - other.kings.len());
    sum.add(LEAD[2], free.trapped - rival.trapped);
    sum.add(LEAD[3], free.runaways - rival.runaways);
    let threats = min(board.jumpers(!board.getMovesWhite()).len(), 2);
    sum.always + sum.late * (14 - pieces) / 10.0 + THREATS[threats][free.steps]
}

// As the champion's: the leader's kings close in, and drive kings from the double corners.
fn hunt(hunter, prey) {
    let value = 0;
    for king in hunter.kings {
        let nearest = SIZE;
        for piece in prey.all {
            nearest = min(nearest, max(abs(king.row - piece.row), abs(king.col - piece.col)));
        }
        value += HUNT * (SIZE - max(nearest, 2));
    }
    for king in prey.kings { value += EXILE * min(king.row + king.col, 14 - king.row - king.col); }
    value
}

fn evaluatePosition(board) {
    let mover = board.getMovesWhite();
    let own = army(board, mover);
    let other = army(board, !mover);
    let lead = own.all.len() - other.all.len();
    let pieces = min((own.all | other.all).len(), 24);
    let byPieces = COUNTS[min(own.all.len(), 12)][min(other.all.len(), 12)];
    let counts = byPieces[min(own.kings.len(), 3)][min(other.kings.len(), 3)];
    let value = MAN * lead + counts[0];
    // Against a last king or two, with only kings, the rest would distract from the hunt.
    if lead == 0 || !(own.men | other.men).is_empty() || min(own.all.len(), other.all.len()) > 2 {
        value += placement(board, own, other, pieces) * (1.0 + counts[1]);
    } else {
        value += 12 * MAN * lead / pieces;
    }
    if lead == 0 {
        let odd = board.row(1) | board.row(3) | board.row(5) | board.row(7);
        value += OPPOSITION[((own.all | other.all) & odd).len() % 2][pieces];
    } else if pieces <= SIZE {
        value += if lead > 0 { hunt(own, other) } else { -hunt(other, own) };
    }
    if mover == getColor() { value } else { -value }
}

// Learns what each line and corner is worth. `plylab train patterns --game othello --write trained.rhai`
//
// The script gives only the shape. Each square of a line is empty, the mover's or the other
// side's: 3⁸ patterns, and a weight for each. Lines that look alike from their own edge share a
// table, so each game teaches it four times as much. Weights come in pairs: one that always
// counts, and one that counts more as the board fills.
const GAME = "othello";
const SPAN = min(getSize(), 8); // the squares of a line that are looked at
const LINES = weights([SPAN / 2, 6561, 2]); // rows and columns, from the edge inwards
const DIAGONALS = weights([SPAN / 2, 6561, 2]); // from the longest outwards
const CORNERS = weights([2, 19683, 2]); // blocks of 3×3, on the left and on the right
const COUNTS = weights([2, 5, 2]); // by side, for each thing that `addCounts` counts

fn add(pair, times) {
    this.always += pair[0] * times;
    this.late += pair[1] * times;
}

// From a square of the top row downwards, where `right` is 1 or -1.
fn diagonal(board, col, right) {
    let squares = board.block(0, col, 1, 1);
    for step in 1..SPAN { squares = squares | squares.shift(1, right); }
    squares
}

// The patterns at the top and on the left. Turning the board round gives the others.
fn addPatterns(board, ours, theirs) {
    let last = getSize() - 1;
    for line in 0..SPAN / 2 {
        this.add(LINES[line][board.block(line, 0, 1, SPAN).pattern(ours, theirs)], 1);
        this.add(LINES[line][board.block(0, line, SPAN, 1).pattern(ours, theirs)], 1);
        this.add(DIAGONALS[line][diagonal(board, line, 1).pattern(ours, theirs)], 1);
        this.add(DIAGONALS[line][diagonal(board, last - line, -1).pattern(ours, theirs)], 1);
    }
    this.add(CORNERS[0][board.block(0, 0, 3, 3).pattern(ours, theirs)], 1);
    this.add(CORNERS[1][board.block(0, last - 2, 3, 3).pattern(ours, theirs)], 1);
}

// A set, with every square that touches it.
fn widened(squares) {
    let across = squares | squares.shift(0, 1) | squares.shift(0, -1);
    across | across.shift(1, 0) | across.shift(-1, 0)
}

// A few counts that every position has. They learn quickly, and stand in for rare patterns.
fn addCounts(board, white, side) {
    let last = getSize() - 1;
    let corners = (board.row(0) | board.row(last)) & (board.column(0) | board.column(last));
    let discs = board.men(white);
    this.add(COUNTS[side][0], sqrt(board.mobility(white)));
    this.add(COUNTS[side][1], discs.len());
    this.add(COUNTS[side][2], (discs & widened(board.vacant())).len());
    this.add(COUNTS[side][3], (discs & corners).len());
    this.add(COUNTS[side][4], (discs & widened(corners & board.vacant())).len());
}

fn evaluatePosition(board) {
    let mover = board.getMovesWhite();
    let ours = board.men(mover);
    let theirs = board.men(!mover);
    let total = #{ always: 0.0, late: 0.0 };
    total.addPatterns(board, ours, theirs);
    total.addPatterns(board, ours.turned(), theirs.turned());
    total.addCounts(board, mover, 0);
    total.addCounts(board, !mover, 1);
    let value = total.always + total.late * (ours | theirs).len() / (getSize() * getSize());
    if mover == getColor() { value } else { -value }
}

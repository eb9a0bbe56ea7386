// Counts pairs of neighbouring discs, square by square.
//
// The place to start. Both sides always have about as many discs, so only where they stand can
// matter. A disc is a man, row 0 is at the top, and `white` is true for the side that moves first.
const GAME = "connect4";

fn holds(board, row, col, white) {
    let disc = board._board[row][col];
    !disc.empty && disc.white == white
}

fn pairs(board, white) {
    let count = 0;
    for row in 0..board.getRows() {
        for col in 0..board.getColumns() {
            if !holds(board, row, col, white) { continue; }
            if col > 0 && holds(board, row, col - 1, white) { count += 1; }
            if row > 0 && holds(board, row - 1, col, white) { count += 1; }
        }
    }
    count
}

fn evaluatePosition(board) {
    pairs(board, getColor()) - pairs(board, !getColor())
}

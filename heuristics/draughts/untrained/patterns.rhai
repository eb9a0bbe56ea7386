// Learns what each arrangement of men is worth. `plylab train patterns --write trained.rhai`
//
// The script gives only the shape. A window of 4×4 cells has eight squares, each of them empty,
// the mover's or the other side's: 3⁸ patterns, and a weight for each.
const GAME = ["draughts", "international"];
const ACROSS = (getSize() - 1) / 2; // windows, each two cells on from the last
const WINDOWS = weights([ACROSS, ACROSS, 6561]);
const KINGS = weights([2, getSize() * getSize() / 2]); // by side and square
const LEAD = weights([2, 2]); // in men, and in kings: at the end, and for each piece that is left

// A set as the side to move sees it, so that one table serves both colours.
fn seen(board, set) {
    if board.getMovesWhite() { set } else { set.turned() }
}

fn evaluatePosition(board) {
    let mover = board.getMovesWhite();
    let men = [seen(board, board.men(mover)), seen(board, board.men(!mover))];
    let kings = [seen(board, board.kings(mover)), seen(board, board.kings(!mover))];
    let left = (board.pieces(true) | board.pieces(false)).len();
    let value = (men[0].len() - men[1].len()) * (LEAD[0][0] + LEAD[0][1] * left)
        + (kings[0].len() - kings[1].len()) * (LEAD[1][0] + LEAD[1][1] * left);
    for row in 0..ACROSS {
        for col in 0..ACROSS {
            let window = board.block(min(2 * row, getSize() - 4), min(2 * col, getSize() - 4), 4, 4);
            value += WINDOWS[row][col][window.pattern(men[0], men[1])];
        }
    }
    for side in 0..2 {
        for king in kings[side] { value += KINGS[side][king.number - 1]; }
    }
    if mover == getColor() { value } else { -value }
}

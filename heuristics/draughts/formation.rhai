// Material, a guarded back rank, and pieces in the centre.
//
// Men left at home stop the enemy crowning, which matters only while the enemy has men. A piece
// in the centre has two ways forward where one on the edge has one. A region is a set: intersect
// it with the pieces and count.
const GAME = ["draughts", "international"];
const MAN = 100; // fixed
const KING = 130;
const BACK_RANK = 12;
const CENTRE = 6;

fn centre(board) {
    let margin = board.getSize() / 4;
    let width = board.getSize() - 2 * margin;
    board.block(margin, margin, width, width)
}

fn worth(board, white) {
    let men = board.men(white);
    let home = board.row(if white { 0 } else { board.getSize() - 1 });
    let guards = if board.men(!white).is_empty() { 0 } else { (men & home).len() };
    term("material", white, MAN * men.len() + KING * board.kings(white).len())
        + term("back rank", white, BACK_RANK * guards)
        + term("centre", white, CENTRE * (board.pieces(white) & centre(board)).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

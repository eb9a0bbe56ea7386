// A weighted sum of features, after Arthur Samuel's learning program of 1959.
//
// The features are a selection from "Some Studies in Machine Learning Using the Game of Checkers"
// (IBM Journal of Research and Development 3:3), restated for any board and under his names. He
// priced a king at one and a half men. The other weights are not his: `plylab tune` found them.
const GAME = "draughts";
const MAN = 100; // fixed
const KING = 150; // fixed
const ADV = 2; // men beyond the middle, less those just short of it
const BACK = 31; // both bridge squares held, while the enemy has no king
const CENT = -5; // men in the centre
const KCENT = 6; // kings in the centre
const MOB = 1; // empty squares that a piece can step to
const POLE = 3; // men with empty squares all round
const HOLE = 3; // empty squares with three or more of one's pieces round them
const THRET = 22; // pieces that could capture

fn centre(board) {
    let margin = board.getSize() / 4;
    let width = board.getSize() - 2 * margin;
    board.block(margin, margin, width, width)
}

fn worth(board, white) {
    let last = board.getSize() - 1;
    let down = if white { 1 } else { -1 };
    let men = board.men(white);
    let kings = board.kings(white);
    let own = men | kings;
    let vacant = board.vacant();

    let near = board.row(if white { (last - 1) / 2 } else { last / 2 + 1 });
    let far = board.row(if white { last / 2 + 1 } else { (last - 1) / 2 });
    let advanced = (men & (far | far.shift(down, 1) | far.shift(down, -1))).len()
        - (men & (near | near.shift(-down, 1) | near.shift(-down, -1))).len();

    // Every other square of the home row is enough to close it: 1 and 3 on the usual board.
    let gaps = 0;
    for square in board.row(0) - (if white { men } else { men.turned() }) {
        if square.col % 4 == 1 { gaps += 1; }
    }
    let bridge = if gaps == 0 && board.kings(!white).is_empty() { 1 } else { 0 };

    let steps = own.shift(down, 1) | own.shift(down, -1) | kings.shift(-down, 1) | kings.shift(-down, -1);
    let poles = men & vacant.shift(1, 1) & vacant.shift(1, -1) & vacant.shift(-1, 1) & vacant.shift(-1, -1);
    let holes = (own.shift(1, 1) & own.shift(1, -1) & (own.shift(-1, 1) | own.shift(-1, -1)))
        | (own.shift(-1, 1) & own.shift(-1, -1) & (own.shift(1, 1) | own.shift(1, -1)));

    term("material", white, MAN * men.len() + KING * kings.len())
        + term("ADV", white, ADV * advanced)
        + term("BACK", white, BACK * bridge)
        + term("CENT", white, CENT * (men & centre(board)).len())
        + term("KCENT", white, KCENT * (kings & centre(board)).len())
        + term("MOB", white, MOB * (steps & vacant).len())
        + term("POLE", white, POLE * poles.len())
        + term("HOLE", white, HOLE * (holes & vacant).len())
        + term("THRET", white, THRET * board.jumpers(white).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

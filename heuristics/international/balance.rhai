// Prices a flying king at three men, and keeps the men together and on both wings.
//
// The board is wide, and men cannot cross it quickly: a thin wing is where the enemy breaks through
// to crown. Men capture backwards too, so a man is safe along a diagonal only if the squares on
// both sides of it are filled. Three in a line also let the front one be offered in an exchange.
const GAME = "international";
const MAN = 100; // fixed
const KING = 300;
const LOPSIDED = -4; // for each man more on one wing than on the other
const CHAIN = 3;
const HOME = 6;

fn worth(board, white) {
    let size = board.getSize();
    let men = board.men(white);
    let left = (men & board.block(0, 0, size, size / 2)).len();
    let chains = (men & men.shift(1, 1) & men.shift(-1, -1)).len()
        + (men & men.shift(1, -1) & men.shift(-1, 1)).len();
    term("material", white, MAN * men.len() + KING * board.kings(white).len())
        + term("balance", white, LOPSIDED * abs(2 * left - men.len()))
        + term("chains", white, CHAIN * chains)
        + term("home row", white, HOME * (men & board.row(if white { 0 } else { size - 1 })).len())
}

fn evaluatePosition(board) {
    worth(board, getColor()) - worth(board, !getColor())
}

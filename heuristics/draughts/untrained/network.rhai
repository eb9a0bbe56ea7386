// A small neural network, to be trained. `plylab train network --write trained.rhai`
//
// Each piece adds its own row of weights to a hidden layer, and the value is a weighted sum of that
// layer's units, each clipped to between 0 and 1. The layers start as small random numbers: from
// zeros, no weight would have any effect on the value, and so none could learn.
const GAME = ["draughts", "international"];
const UNITS = 32;
const INPUT = weights([4, (getSize() * getSize()) / 2, UNITS], 0.1); // by kind of piece and square
const BIAS = weights(UNITS, 0.1);
const OUTPUT = weights([1, UNITS], 0.3);

// A set as the side to move sees it, so that one network serves both colours.
fn seen(board, set) {
    if board.getMovesWhite() { set } else { set.turned() }
}

fn evaluatePosition(board) {
    let mover = board.getMovesWhite();
    let men = [seen(board, board.men(mover)), seen(board, board.men(!mover))];
    let kings = [seen(board, board.kings(mover)), seen(board, board.kings(!mover))];
    let hidden = sum_rows([men[0], men[1], kings[0], kings[1]], INPUT, BIAS).clipped();
    let value = hidden.dense(OUTPUT)[0];
    if mover == getColor() { value } else { -value }
}

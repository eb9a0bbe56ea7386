// A small neural network, for `plylab train` to fill in.
//
// Each pawn adds its own row of weights to a hidden layer, and the value is a weighted sum of that
// layer's units, each clipped to between 0 and 1. The layers start as small random numbers: from
// zeros, no weight would have any effect on the value, and so none could learn.
const GAME = ["breakthrough", "hexapawn"];
const UNITS = 64;
const INPUT = weights([2, getRows() * getColumns(), UNITS], 0.1); // by side and square
const BIAS = weights(UNITS, 0.1);
const OUTPUT = weights([1, UNITS], 0.3);

fn evaluatePosition(board) {
    let mover = board.getMovesWhite();
    // The board as the side to move sees it, so that one network serves both colours.
    let own = if mover { board.men(true) } else { board.men(false).turned() };
    let other = if mover { board.men(false) } else { board.men(true).turned() };
    let value = sum_rows([own, other], INPUT, BIAS).clipped().dense(OUTPUT)[0];
    if mover == getColor() { value } else { -value }
}

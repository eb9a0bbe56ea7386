// A small neural network, for `plylab train` to fill in.
//
// Each disc adds its own row of weights to a hidden layer, and the value is a weighted sum of that
// layer's units, each clipped to between 0 and 1. The layers start as small random numbers: from
// zeros, no weight would have any effect on the value, and so none could learn.
const GAME = ["othello", "connect4"];
const UNITS = 64;
const INPUT = weights([2, getRows() * getColumns(), UNITS], 0.1); // by side and square
const BIAS = weights([2, UNITS], 0.1); // by who is to move
const OUTPUT = weights([1, UNITS], 0.3);

fn evaluatePosition(board) {
    let mover = board.getMovesWhite();
    let bias = BIAS[if mover { 0 } else { 1 }];
    let hidden = sum_rows([board.men(mover), board.men(!mover)], INPUT, bias).clipped();
    let value = hidden.dense(OUTPUT)[0];
    if mover == getColor() { value } else { -value }
}

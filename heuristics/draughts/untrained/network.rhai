// A small neural network, to be trained. `plylab train network --write trained.rhai`
//
// Each piece adds its own row of weights to a hidden layer, and the value is a weighted sum of the
// units that end up positive. The layers start as small random numbers: from zeros, no weight
// would have any effect on the value, and so none could learn.
const GAME = ["draughts", "international"];
const UNITS = 32;
const INPUT = weights([4, (getSize() * getSize()) / 2, UNITS], 0.1); // by kind of piece and square
const BIAS = weights(UNITS, 0.1);
const OUTPUT = weights(UNITS, 0.3);
const PIECE = weights(4); // goes straight to the value, so the layer need not learn to count

fn evaluatePosition(board) {
    let mover = board.getMovesWhite();
    let kinds = [board.men(mover), board.men(!mover), board.kings(mover), board.kings(!mover)];
    let hidden = BIAS;
    let value = 0.0;
    for kind in 0..4 {
        value += PIECE[kind] * kinds[kind].len();
        // The board as the side to move sees it, so that one network serves both colours.
        for square in if mover { kinds[kind] } else { kinds[kind].turned() } {
            let row = INPUT[kind][square.number - 1];
            for unit in 0..UNITS { hidden[unit] += row[unit]; }
        }
    }
    for unit in 0..UNITS { value += OUTPUT[unit] * max(hidden[unit], 0.0); }
    if mover == getColor() { value } else { -value }
}

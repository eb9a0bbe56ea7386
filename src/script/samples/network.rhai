// A network with one hidden layer, over constant tables of floats.
const HIDDEN = 64;

fn noise(seed, count) {
    let row = [];
    for j in 0..count { row.push(((seed * 31 + j * j * 17) % 101 - 50) / 128.0); }
    row
}

const INPUT = { let rows = []; for f in 0..128 { rows.push(noise(f, HIDDEN)); } rows };
const BIAS = noise(128, HIDDEN);
const OUTPUT = noise(129, HIDDEN);

fn evaluatePosition(board) {
    let us = getColor();
    let hidden = BIAS;
    for (set, plane) in [board.men(us), board.kings(us), board.men(!us), board.kings(!us)] {
        for s in set {
            let f = 32 * plane + (s.number - 1) % 32;
            for j in 0..HIDDEN { hidden[j] += INPUT[f][j]; }
        }
    }
    let value = 0.0;
    for j in 0..HIDDEN { value += max(hidden[j], 0.0) * OUTPUT[j]; }
    value
}

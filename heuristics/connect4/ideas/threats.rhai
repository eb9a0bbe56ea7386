// Make threats.
// This counts the empty squares that would make four in a row or on a diagonal.
fn threatsScore(board, white) {
    let discs = board.men(white);
    let found = discs - discs;
    for way in [[0, 1], [1, 1], [1, -1]] {
        let at = |steps| discs.shift(steps * way[0], steps * way[1]);
        found = found | (at.call(1) & at.call(2) & (at.call(3) | at.call(-1)))
            | (at.call(-1) & at.call(-2) & (at.call(-3) | at.call(1)));
    }
    (found & board.vacant()).len()
}

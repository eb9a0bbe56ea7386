// Make threats on the rows that will fall to you.
// As the board fills, the side that is due to play last gets rows 0, 2 and 4, from the top.
fn parityScore(board, white) {
    let fillsLast = (board.getMovesWhite() == white) == (board.vacant().len() % 2 == 1);
    let discs = board.men(white);
    let found = discs - discs;
    for way in [[0, 1], [1, 1], [1, -1]] {
        let at = |steps| discs.shift(steps * way[0], steps * way[1]);
        found = found | (at.call(1) & at.call(2) & (at.call(3) | at.call(-1)))
            | (at.call(-1) & at.call(-2) & (at.call(-3) | at.call(1)));
    }
    let count = 0;
    for square in found & board.vacant() {
        if (square.row % 2 == 0) == fillsLast { count += 1; }
    }
    count
}

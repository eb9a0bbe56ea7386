// Keep lines of four open, and close the enemy's.
// This counts the lines that hold no enemy disc.
fn openLinesScore(board, white) {
    let usable = board.men(white) | board.vacant();
    let lines = 0;
    for way in [[0, 1], [1, 0], [1, 1], [1, -1]] {
        let two = usable & usable.shift(way[0], way[1]);
        lines += (two & two.shift(2 * way[0], 2 * way[1])).len();
    }
    lines
}

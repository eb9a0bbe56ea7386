// Put your discs next to each other.
// This counts neighbours in a row or on a diagonal. Those in a column are easily blocked.
fn pairsScore(board, white) {
    let discs = board.men(white);
    (discs & discs.shift(0, 1)).len() + (discs & discs.shift(1, 1)).len()
        + (discs & discs.shift(1, -1)).len()
}

// Leave no man between two empty squares.
// Men capture backwards too, so such a man can be attacked from either side.
fn looseMenScore(board, white) {
    let men = board.men(white);
    let vacant = board.vacant();
    -(men & vacant.shift(1, 1) & vacant.shift(-1, -1)).len()
        - (men & vacant.shift(1, -1) & vacant.shift(-1, 1)).len()
}

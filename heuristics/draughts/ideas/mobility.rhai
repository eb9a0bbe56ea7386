// Keep safe moves in hand.
// This counts the steps that do not walk into a capture. A side with none must give a piece away.
fn mobilityScore(board, white) {
    let vacant = board.vacant();
    let steps = 0;
    for down in [1, -1] {
        let is_forward = white == (down == 1);
        let movers = if is_forward { board.pieces(white) } else { board.kings(white) };
        let oncoming = if is_forward { board.pieces(!white) } else { board.kings(!white) };
        let following = if is_forward { board.kings(!white) } else { board.pieces(!white) };
        for right in [1, -1] {
            let attacked = oncoming.shift(-down, -right)
                | (oncoming.shift(-down, right) & vacant.shift(down, -right))
                | (following.shift(down, -right) & vacant.shift(-down, right));
            steps += ((movers.shift(down, right) & vacant) - attacked).len();
        }
    }
    steps
}

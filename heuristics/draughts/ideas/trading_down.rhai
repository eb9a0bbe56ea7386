// Trade pieces when you are ahead.
// One extra piece is little at 12 against 11, and decisive at 2 against 1.
fn tradingDownScore(board, white) {
    let ours = board.pieces(white).len();
    let theirs = board.pieces(!white).len();
    if ours > theirs { 100 * (ours - theirs) / (ours + theirs) } else { 0 }
}

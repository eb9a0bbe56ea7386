// Attack their pieces, forwards or backwards.
// A search stops short of a capture that the other side must still answer, so count those.
fn threatsScore(board, white) {
    if board.getMovesWhite() == white { 0 } else { board.jumpers(white).len() }
}

// Hunt with your kings when you are ahead.
// Kings that gain nothing by closing in wander until the game is drawn.
fn huntingScore(board, white) {
    if board.pieces(white).len() <= board.pieces(!white).len() { return 0; }
    let nearness = 0;
    for king in board.kings(white) {
        let nearest = board.getSize();
        for prey in board.pieces(!white) {
            nearest = min(nearest, max(abs(king.row - prey.row), abs(king.col - prey.col)));
        }
        nearness += board.getSize() - max(nearest, 2);
    }
    nearness
}

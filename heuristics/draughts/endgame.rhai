// Turns a lead into a win: trades down when ahead, and hunts with its kings.
//
// One extra piece is little at 12 against 11 and decisive at 2 against 1, so the lead is divided
// by what is left. Then the kings must close in, or they wander until the game is drawn.
const GAME = "draughts";
const MAN = 100; // fixed
const KING = 130;
const TRADE = 400;
const HUNT = 3;

fn material(board, white) {
    MAN * board.men(white).len() + KING * board.kings(white).len()
}

// The king moves from each of a side's kings to its nearest prey, added up.
fn distance(board, white) {
    let total = 0;
    for king in board.kings(white) {
        let nearest = board.getSize();
        for prey in board.pieces(!white) {
            nearest = min(nearest, max(abs(king.row - prey.row), abs(king.col - prey.col)));
        }
        total += nearest - board.getSize();
    }
    total
}

fn evaluatePosition(board) {
    let ours = material(board, getColor());
    let theirs = material(board, !getColor());
    let lead = ours - theirs;
    let hunt = 0;
    if lead > 0 { hunt = -distance(board, getColor()); }
    if lead < 0 { hunt = distance(board, !getColor()); }
    term("material", lead)
        + term("trading down", TRADE * lead / max(ours + theirs, 1))
        + term("hunting", HUNT * hunt)
}

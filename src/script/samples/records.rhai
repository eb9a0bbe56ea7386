// Records, methods with `this`, closures and `try`.
const W = #{ man: 100, king: 130, advance: 2, backed: 5, hunter: 3 };

fn add(piece) {
    if piece.king { this.kings += 1; } else { this.men += 1; }
}

fn worth() { W.man * this.men + W.king * this.kings }

fn friendAt(board, i, j, white) {
    try {
        let piece = board._board[i][j];
        return !piece.empty && piece.white == white;
    } catch {
        return false;
    }
}

fn side(board, white) {
    let army = #{ men: 0, kings: 0 };
    let pieces = [];
    for s in board.pieces(white) {
        let piece = #{ row: s.row, col: s.col, king: s in board.kings(white) };
        army.add(piece);
        pieces.push(piece);
    }
    let behind = if white { -1 } else { 1 };
    let steps = |piece| if white { piece.row } else { getSize() - 1 - piece.row };
    let advance = pieces.filter(|piece| !piece.king).map(steps).sum();
    let backed = pieces.reduce(|count, piece| {
        if friendAt(board, piece.row + behind, piece.col - 1, white) { count + 1 } else { count }
    }, 0);
    let hunts = pieces.some(|piece| piece.king && steps.call(piece) < getSize() / 2);
    army.worth() + W.advance * advance + W.backed * backed + if hunts { W.hunter } else { 0 }
}

fn evaluatePosition(board) {
    side(board, getColor()) - side(board, !getColor())
}

// The classic example: a man is 1, a king is KING.
const KING = 5;

fn evaluatePosition(board) {
    let mine = 0;
    let theirs = 0;
    let size = board.getSize();
    for i in 0..size {
        for j in range((i + 1) % 2, size, 2) {
            if !board._board[i][j].empty {
                let worth = if board._board[i][j].king { KING } else { 1 };
                if board._board[i][j].white == getColor() { mine += worth; } else { theirs += worth; }
            }
        }
    }
    if mine == 0 { LOSE } else if theirs == 0 { WIN } else { mine - theirs }
}

// Counts pieces square by square: a man is 1 and a king is 5.
//
// The place to start. It shows how to read the board, and it has no idea where pieces should
// stand, so between captures it moves at random.
const GAME = ["draughts", "international"];
const KING = 5;

fn evaluatePosition(board) {
    let size = board.getSize();
    let ours = 0;
    let theirs = 0;
    for row in 0..size {
        // Only every other square is played on.
        for col in range((row + 1) % 2, size, 2) {
            let piece = board._board[row][col];
            if piece.empty { continue; }
            let worth = if piece.king { KING } else { 1 };
            if piece.white == getColor() { ours += worth; } else { theirs += worth; }
        }
    }
    if ours == 0 { return LOSE; }
    if theirs == 0 { return WIN; }
    ours - theirs
}

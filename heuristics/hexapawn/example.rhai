// Counts pawns square by square.
//
// The place to start. Every square is played on in hexapawn, and a pawn is a man.
const GAME = "hexapawn";

fn evaluatePosition(board) {
    let size = board.getSize();
    let ours = 0;
    let theirs = 0;
    for row in 0..size {
        for col in 0..size {
            let piece = board._board[row][col];
            if piece.empty { continue; }
            if piece.white == getColor() { ours += 1; } else { theirs += 1; }
        }
    }
    if ours == 0 { return LOSE; }
    if theirs == 0 { return WIN; }
    ours - theirs
}

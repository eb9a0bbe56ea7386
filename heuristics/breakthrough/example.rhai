// Counts pawns square by square.
//
// The place to start. The board may be oblong, so it asks for the rows and the columns apart.
const GAME = "breakthrough";

fn evaluatePosition(board) {
    let lead = 0;
    for row in 0..board.getRows() {
        for col in 0..board.getColumns() {
            let pawn = board._board[row][col];
            if pawn.empty { continue; }
            if pawn.white == getColor() { lead += 1; } else { lead -= 1; }
        }
    }
    lead
}

// Counts discs square by square: a disc is 1, and one in a corner is 10.
//
// The place to start. A disc is a man, and `white` is true for White, who moves second.
const GAME = "othello";
const CORNER = 10;

fn evaluatePosition(board) {
    let last = board.getSize() - 1;
    let lead = 0;
    for row in 0..=last {
        for col in 0..=last {
            let disc = board._board[row][col];
            if disc.empty { continue; }
            let worth = if row % last == 0 && col % last == 0 { CORNER } else { 1 };
            if disc.white == getColor() { lead += worth; } else { lead -= worth; }
        }
    }
    lead
}

// Counts discs with sets, and shows how little that is worth.
//
// Discs decide the game, but only at its end. Until then any of them may be turned, and a side
// with many discs gives its opponent many moves. Play this against `mobility` to see the cost.
const GAME = "othello";
const DISC = 10; // fixed

fn evaluatePosition(board) {
    term("discs", DISC * (board.men(getColor()).len() - board.men(!getColor()).len()))
}

// Counts pawns with sets, in hundredths.
//
// It plays as `example` does, in one line, and leaves room for ideas worth less than a pawn.
const GAME = ["hexapawn", "breakthrough"];
const PAWN = 100; // fixed

fn evaluatePosition(board) {
    term("material", PAWN * (board.men(getColor()).len() - board.men(!getColor()).len()))
}

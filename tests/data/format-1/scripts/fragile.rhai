fn evaluatePosition(board) {
    1 / (board.getPly() / 12 - 1)
}

static private int mobilityScore(AIBoard board, boolean white) {
    return board.mobility(white);
}

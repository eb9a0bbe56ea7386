// Enums with fields and methods, and strings for the log.
package checkers;

import static java.lang.Math.abs;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    enum Way {
        UP_LEFT(-1, -1), UP_RIGHT(-1, 1), DOWN_LEFT(1, -1), DOWN_RIGHT(1, 1);

        final int rows, cols;

        Way(int rows, int cols) { this.rows = rows; this.cols = cols; }

        boolean suits(Piece piece) { return piece.king || piece.white == rows > 0; }
    }

    enum Stage { EARLY, LATE }

    static public int evaluatePosition(AIBoard board) {
        int size = board.getSize(), steps = 0, pieces = 0;
        for (int r = 0; r < size; r++) {
            for (int c = (r + 1) % 2; c < size; c += 2) {
                Piece p = board._board[r][c];
                if (p.empty) continue;
                pieces++;
                for (Way way : Way.values()) {
                    int toR = r + way.rows, toC = c + way.cols;
                    if (!way.suits(p) || toR < 0 || toC < 0 || toR >= size || toC >= size) continue;
                    if (board._board[toR][toC].empty) steps += (p.white == getColor() ? 4 : -4) + way.ordinal();
                }
            }
        }
        Stage stage = pieces > size ? Stage.EARLY : Stage.LATE;
        String mood = steps > 0 ? "good" : "bad";
        if (abs(steps) > 60) {
            StringBuilder line = new StringBuilder("stage ");
            line.append(stage).append(' ').append(steps / 2.0);
            System.out.printf("%s: %5d%% %s%n", line, steps, mood);
        }
        switch (stage) {
            case EARLY -> steps *= 2;
            case LATE -> steps += mood.equals("good") ? pieces : -pieces;
        }
        return steps;
    }
}

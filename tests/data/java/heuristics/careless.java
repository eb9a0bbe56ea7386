// Looks past the edge of the board, and so throws on many positions.
package checkers;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static public int evaluatePosition(AIBoard board) {
        int score = 0;
        for (int r = 0; r < 8; r++) {
            for (int c = (r + 1) % 2; c < 8; c += 2) {
                Piece p = board._board[r][c];
                if (p.empty) continue;
                int worth = p.king && board._board[r - 1][c].empty ? 14 : 10;
                score += p.white == getColor() ? worth : -worth;
            }
        }
        return score;
    }
}

// Exceptions as tests, caught by their classes.
package checkers;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static int neighbour(AIBoard board, int r, int c) {
        try {
            return board._board[r][c].empty ? 0 : 2;
        } catch (ArrayIndexOutOfBoundsException offTheBoard) {
            return 1;
        }
    }

    static int ratio(int[] kings, int side, int men) {
        if (men == 11) throw new IllegalStateException("eleven men");
        return 60 * men / kings[side];
    }

    static public int evaluatePosition(AIBoard board) {
        int size = board.getSize(), score = 0, men = 0;
        int[] kings = new int[2];
        for (int r = 0; r < size; r++) {
            for (int c = (r + 1) % 2; c < size; c += 2) {
                Piece p = board._board[r][c];
                if (p.empty) continue;
                if (p.king) kings[p.white ? 0 : 1]++; else men++;
                int guarded = neighbour(board, r - 1, c - 1) + neighbour(board, r + 1, c + 1);
                score += p.white == getColor() ? 20 + guarded : -20 - guarded;
            }
        }
        try {
            score += ratio(kings, men % 3 - 1, men);
        } catch (ArithmeticException e) {
            score += 5;
        } catch (IllegalStateException | IndexOutOfBoundsException e) {
            score -= 3;
        } finally {
            score *= 2;
        }
        return score;
    }
}

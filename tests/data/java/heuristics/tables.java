// Tables, helpers, overloads, and names that Rhai reserves.
package checkers;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    /** Wartość pól, od własnej strony. */
    private static final int[][] SQUARES = {
        {0, 6, 0, 7, 0, 7, 0, 4}, // the back row
        {2, 0, 2, 0, 2, 0, 2, 0},
        {0, 3, 0, 4, 0, 4, 0, 1},
        {1, 0, 5, 0, 6, 0, 3, 0},
    };
    private static int piece = 100, king = 0x91;
    static final int SPREAD = Weights.EDGE * 2;

    static class Weights {
        static final int EDGE = -3;
    }

    static int abs(int x) { return x < 0 ? -x : x; }
    static int worth(boolean isKing) { return isKing ? king : piece; }
    static int worth(int row, int col) { return SQUARES[row % 4][col % 8]; }
    static int worth(long in) { return (int) in + SPREAD; }
    static int worth(double match) { return (int) (match * 3); }

    static int sum(int... terms) {
        int loop = 0;
        for (var term : terms) loop += term;
        return loop;
    }

    static public int evaluatePosition(AIBoard board) {
        final int last = board._board.length - 1;
        int wartość = 0;
        for (int i = last; i >= 0; --i) {
            Piece row[] = board._board[i];
            for (int j = 0; j <= last; j++) {
                Piece let = row[j];
                if (let == null || let.empty) continue;
                boolean is = let.white == Piece.WHITE;
                int fn = sum(worth(let.king), is ? worth(i, j) : worth(last - i, last - j));
                if (j == 0 | j == last) fn += worth(i) + worth(abs(i - 4) / 2f);
                wartość += is == _color ? fn : -fn;
            }
        }
        return board.getMovesWhite() ^ getColor() ? wartość - 1 : wartość + Math.abs(wartość % 3);
    }
}

// Floats beside doubles, casts, and Math.
package checkers;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static final float DECAY = 0.9f;
    static final double PULL = 1.75, TENTH = 0.1;
    static final float[] ROWS = {0.1f, 0.25f, 1, 1.3f};

    static double distance(int r, int c, double toR, double toC) {
        return Math.sqrt((r - toR) * (r - toR) + Math.pow(c - toC, 2));
    }

    static public int evaluatePosition(AIBoard board) {
        int n = board.getSize(), whole = 0, mine = 0, others = 0;
        float score = 0;
        double tenths = 0, nearest = Double.POSITIVE_INFINITY;
        for (int r = 0; r < n; r++) {
            for (int c = (r + 1) % 2; c < n; c += 2) {
                Piece p = board._board[r][c];
                if (p.empty) continue;
                int side = p.white == getColor() ? 1 : -1;
                if (side > 0) mine++; else others++;
                double away = distance(r, c, (n - 1) / 2.0, n / 2);
                score = score * DECAY + side * (p.king ? 2.5f : ROWS[r % 4]);
                whole += side * PULL * away;
                tenths += TENTH;
                if (p.king && away < nearest) nearest = away;
            }
        }
        // The sum of ten tenths is not 1.
        if (tenths == 1.0 || tenths > 1.2) whole += 7;
        long share = Math.round(1000.0 * mine / (mine + others));
        whole += Math.min(nearest, 9.5) + Math.floor(score) + Math.ceil(-tenths);
        whole -= (int) (mine / (double) others) % 1000;
        return whole * 50 + (int) share + Math.round(score * 1e4f) + (int) Math.signum(score)
            + (int) (100 * Math.exp(-tenths) + 10 * Math.log(1 + mine));
    }
}

// Inner classes, a record, constructors and methods.
package checkers;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    record Square(int row, int col) {
        int steps(Square other) { return Math.max(Math.abs(row - other.row), Math.abs(col - other.col())); }
    }

    private static class Side {
        private int men, kings = 0;
        final boolean white;
        int[] wings = new int[2];
        Square leader;

        Side() { this(true); }

        Side(boolean white) { this.white = white; }

        void add(Piece piece, int row, int col, int size) {
            if (piece.king) this.kings++; else men++;
            wings[2 * col / size]++;
            if (leader == null || (white ? row > leader.row() : row < leader.row())) {
                leader = new Square(row, col);
            }
        }

        int total() { return 100 * men + 160 * kings - 3 * Math.abs(wings[0] - wings[1]); }

        @Override
        public String toString() { return "men " + men; }
    }

    static public int evaluatePosition(AIBoard board) {
        Side top = new Side(), bottom = new Side(false);
        int size = board.getSize();
        for (int r = 0; r < size; r++) {
            for (int c = (r + 1) % 2; c < size; c += 2) {
                Piece piece = board._board[r][c];
                if (piece.empty) continue;
                if (piece.white) top.add(piece, r, c, size); else bottom.add(piece, r, c, size);
            }
        }
        int lead = top.total() - bottom.total();
        if (top.leader != null && bottom.leader != null) lead += top.leader.steps(bottom.leader);
        if (lead > 5000) Judge.updateLog(top + " against " + bottom + '\n');
        return getColor() ? lead : -lead;
    }
}

// Recursion, and a flood fill with a queue.
package checkers;

import java.util.ArrayDeque;
import java.util.Queue;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static final int[][] DIAGONALS = {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

    static boolean inside(int size, int r, int c) { return r >= 0 && c >= 0 && r < size && c < size; }

    static int group(AIBoard board, boolean[][] seen, int r, int c, boolean white) {
        if (!inside(board.getSize(), r, c) || seen[r][c]) return 0;
        if (board._board[r][c].empty || board._board[r][c].white != white) return 0;
        seen[r][c] = true;
        int members = 1;
        for (int[] way : DIAGONALS) members += group(board, seen, r + way[0], c + way[1], white);
        return members;
    }

    static int room(AIBoard board, int start) {
        int size = board.getSize(), reached = 0;
        boolean[] seen = new boolean[size * size];
        Queue<Integer> waiting = new ArrayDeque<>();
        waiting.add(start);
        while (!waiting.isEmpty()) {
            int cell = waiting.poll();
            for (int[] way : DIAGONALS) {
                int r = cell / size + way[0], c = cell % size + way[1];
                if (inside(size, r, c) && board._board[r][c].empty && !seen[r * size + c]) {
                    seen[r * size + c] = true;
                    waiting.offer(r * size + c);
                    reached++;
                }
            }
        }
        return reached;
    }

    static public int evaluatePosition(AIBoard board) {
        int size = board.getSize(), score = 0, last = -1;
        boolean[][] seen = new boolean[size][size];
        for (int r = 0; r < size; r++) {
            for (int c = (r + 1) % 2; c < size; c += 2) {
                boolean white = board._board[r][c].white;
                int members = group(board, seen, r, c, white);
                score += (white == getColor() ? 1 : -1) * members * (30 + members);
                if (members > 0 && white == getColor()) last = r * size + c;
            }
        }
        return last < 0 ? LOSE : score + room(board, last);
    }
}

// Static fields that each call rebuilds, and a table that the class builds once.
package checkers;

import java.util.Arrays;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static final int[][] CENTRE = new int[16][16];
    static AIBoard board;
    static int size, found;
    static int[] ranks = new int[16];
    static int[] cells = new int[128];

    static {
        for (int r = 0; r < 16; r++)
            for (int c = 0; c < 16; c++) CENTRE[r][c] = 8 - Math.abs(2 * r - 7) / 2 - Math.abs(2 * c - 7) / 2;
    }

    static int note(int r, int c) {
        ranks[r]++;
        cells[found++] = CENTRE[r][c];
        return found;
    }

    static int scan(boolean white) {
        found = 0;
        int total = 0;
        for (int r = 0; r < size; r++)
            for (int c = (r + 1) % 2; c < size; c += 2)
                if (!board._board[r][c].empty && board._board[r][c].white == white) total += found + note(r, c);
        for (int i = 0; i < found; i++) total += 50 + cells[i];
        return total;
    }

    static public int evaluatePosition(AIBoard board) {
        EvaluatePosition.board = board;
        size = board.getSize();
        Arrays.fill(ranks, 0);
        return scan(getColor()) - scan(!getColor()) + ranks[1] * found;
    }

    public static void main(String[] args) {
        System.out.println(new java.util.Random().nextInt());
    }
}

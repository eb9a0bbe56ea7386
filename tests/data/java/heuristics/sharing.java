// Objects and rows that are changed through a second name.
package checkers;

import java.util.ArrayList;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static class Tally {
        int pieces, rows;
    }

    static class Link {
        int col;
        Link next;

        Link(int col, Link next) { this.col = col; this.next = next; }
    }

    static void move(int[] from, int[] to) {
        to[0] += from[1]--;
    }

    static public int evaluatePosition(AIBoard board) {
        int size = board.getSize();
        Tally mine = new Tally(), theirs = new Tally();
        int[][] halves = new int[2][2];
        Link kings = null;
        for (int r = 0; r < size; r++) {
            int[] half = halves[2 * r / size];
            for (int c = (r + 1) % 2; c < size; c += 2) {
                Piece piece = board._board[r][c];
                if (piece.empty) continue;
                Tally owner = piece.white == getColor() ? mine : theirs;
                owner.pieces++;
                owner.rows += r;
                half[owner == mine ? 0 : 1]++;
                if (piece.king) kings = new Link(c, kings);
            }
        }
        move(halves[0], halves[mine.pieces % 2]);
        ArrayList<Tally> both = new ArrayList<>();
        both.add(mine);
        both.add(theirs);
        for (Tally tally : both) tally.pieces *= 100;
        int score = mine.pieces - theirs.pieces + mine.rows + 7 * halves[0][0] - halves[0][1] + halves[1][0];
        for (Link link = kings; link != null; link = link.next) score += link.col;
        return score;
    }
}

// Lists of boxed numbers, and arrays that helpers fill.
package checkers;

import java.util.*;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static void collect(AIBoard board, boolean white, List<int[]> found) {
        for (int r = 0; r < board.getSize(); r++)
            for (int c = (r + 1) % 2; c < board.getSize(); c += 2)
                if (!board._board[r][c].empty && board._board[r][c].white == white)
                    found.add(new int[] {r, c});
    }

    static int columns(int[] counts, List<int[]> pieces) {
        int most = 0;
        for (int[] at : pieces) most = Math.max(most, ++counts[at[1]]);
        return most;
    }

    static public int evaluatePosition(AIBoard board) {
        ArrayList<int[]> mine = new ArrayList<>(), theirs = new ArrayList<int[]>(12);
        collect(board, getColor(), mine);
        collect(board, !getColor(), theirs);
        if (mine.isEmpty()) return LOSE;
        int[] counts = new int[board.getSize()], rows = new int[200];
        int score = 100 * (mine.size() - theirs.size()) - columns(counts, mine), n = 0;
        List<Integer> gaps = new ArrayList<>();
        for (int[] at : theirs) {
            Integer gap = Math.abs(at[0] - mine.get(0)[0]);
            if (!gaps.contains(gap)) gaps.add(gap);
            rows[n++] = at[0];
        }
        if (gaps.size() > 2) {
            gaps.remove(0);
            gaps.remove(Integer.valueOf(3));
            gaps.add(1, gaps.set(0, 9));
            score += Collections.max(gaps) + gaps.indexOf(2) + gaps.get(gaps.size() - 1);
        }
        Arrays.sort(counts);
        return score + counts[counts.length / 2] + rows[n / 2];
    }
}

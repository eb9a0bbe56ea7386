// Every kind of switch, loop and jump.
package checkers;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static final int OPENING = 0, MIDDLE = 1, ENDING = 2;

    static int bonus(int stage, int row) {
        int bonus = 0;
        switch (stage) {
            case OPENING:
                bonus += 4;
            case MIDDLE:
                int extra = row % 3;
                if (extra == 0) break;
                bonus += extra;
            default:
                extra = 2;
                bonus *= extra;
                break;
            case ENDING:
                return row;
        }
        return bonus;
    }

    static public int evaluatePosition(AIBoard board) {
        int size = board.getSize(), count = 0, score = 0, i, j;
        for (i = 0; i < size; i++) for (j = 0; j < size; j++) if (!board._board[i][j].empty) count++;
        int stage = switch (count / 8) {
            case 0 -> ENDING;
            case 1, 2 -> { if (count == 9) yield 7; yield MIDDLE; }
            default -> OPENING;
        };
        rows:
        for (i = 0; i < size; i++) {
            j = (i + 1) % 2 - 2;
            while ((j += 2) < size) {
                Piece p = board._board[i][j];
                char kind = p.empty ? '.' : p.king ? 'K' : 'm';
                switch (kind) {
                    case '.': continue;
                    case 'K': score += p.white == getColor() ? 30 : -30; continue rows;
                }
                if (score < -90) break rows;
                score += (p.white == getColor() ? 1 : -1) * (10 + bonus(stage, i));
            }
            score++;
        }
        do {
            if (--count % 2 == 0) continue;
            score += count-- - --i;
        } while (count > 20);
        found: {
            if (score > 0) break found;
            score -= 2;
        }
        return score;
    }
}

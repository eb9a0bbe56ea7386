// Counts pieces square by square, with the values of the shipped example.
package checkers;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static final int KING = 5;

    static public int evaluatePosition(AIBoard board) {
        int ours = 0, theirs = 0, size = board.getSize();
        for (int row = 0; row < size; row++)
            for (int col = (row + 1) % 2; col < size; col += 2) {
                if (board._board[row][col].empty) continue;
                if (board._board[row][col].white == getColor()) {
                    if (board._board[row][col].king) ours += KING; // a king of ours
                    else ours++;
                } else {
                    theirs += board._board[row][col].king ? KING : 1;
                }
            }
        if (ours == 0) return LOSE;
        else if (theirs == 0) return WIN;
        else return ours - theirs;
    }
}

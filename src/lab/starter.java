package checkers;

// Counts pieces square by square: a man is 1 and a king is 5.
// It returns a number: the higher, the better for getColor().
// A comment after a statement names what it adds, so that plylab can show and weigh that part.
public class EvaluatePosition {
    static private final int KING = 5;
    static private boolean _color;

    static public void changeColor(boolean color) {
        _color = color;
    }

    static public boolean getColor() {
        return _color;
    }

    static public int evaluatePosition(AIBoard board) {
        int ours = 0;
        int theirs = 0;
        for (int row = 0; row < board._board.length; row++) {
            for (int col = 0; col < board._board[row].length; col++) {
                Piece piece = board._board[row][col];
                if (piece.empty) continue;
                int worth = piece.king ? KING : 1;
                if (piece.white == getColor()) ours += worth; // term: material
                else theirs += worth; // term: material
            }
        }
        return ours - theirs;
    }
}

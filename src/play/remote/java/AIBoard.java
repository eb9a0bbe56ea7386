package checkers;

/** The shape of the course's board, for javac to check entries against. It is never run. */
public class AIBoard {
    public Piece[][] _board;

    public native boolean getMovesWhite();

    public native int getSize();

    public native Piece[][] getBoard();
}

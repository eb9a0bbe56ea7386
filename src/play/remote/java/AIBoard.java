package checkers;

/** The shape of the course's board, for javac to check entries against. It is never run. */
public class AIBoard {
    public Piece[][] _board;

    public native boolean getMovesWhite();

    public native int getSize();

    public native Piece[][] getBoard();

    // The rest are plylab's own.

    public native int getRows();

    public native int getColumns();

    public native int mobility(boolean white);

    public native boolean[][] targets(boolean white);
}

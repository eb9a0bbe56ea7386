package checkers;

/** The shape of the course's square, for javac to check entries against. */
public class Piece {
    public static final boolean WHITE = true, BLACK = false;

    public boolean empty, king, white;
}

package checkers;

/** The shape of the course's judge, for javac to check entries against. It is never run. */
public class Judge {
    public static native void updateLog(String text);

    public static native int getBoardSize();

    // The rest are plylab's own.

    public static native int getRows();

    public static native int getColumns();
}

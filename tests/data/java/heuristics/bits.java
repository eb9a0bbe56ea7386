// Bitboards and hashes, which wrap round.
package checkers;

public class EvaluatePosition {
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }

    static final long MIX = 0x9E3779B97F4A7C15L;

    static long scramble(long x) {
        x ^= x >>> 31;
        x *= MIX;
        return x - (x >> 17) + ~x / -7;
    }

    static public int evaluatePosition(AIBoard board) {
        long mine = 0, theirs = 0;
        int hash = 17, cell = 0;
        byte small = 0;
        short medium = 1;
        char letter = 'a';
        for (Piece[] row : board._board) {
            for (Piece piece : row) {
                if (!piece.empty) {
                    if (piece.white == getColor()) mine |= 1L << cell; else theirs |= 1L << cell;
                    hash = hash * 31 + (piece.king ? cell << 27 : cell);
                    small += cell;
                    medium *= 7;
                    letter += 4099;
                }
                cell++;
            }
        }
        int lead = Long.bitCount(mine) - Long.bitCount(theirs);
        int noise = (int) scramble(mine) >>> 28 ^ hash >> 28 ^ Integer.bitCount(hash);
        return 1000 * lead + noise + small + medium % 10 + letter / 9000 + Math.floorMod(hash, 5)
            + (Math.abs(Integer.MIN_VALUE + lead) < 0 ? 3 : 0);
    }
}

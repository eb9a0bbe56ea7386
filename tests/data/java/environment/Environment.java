package checkers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * Runs heuristics on a JVM. The first argument is a file of boards, one a line: `t` or `b` for the
 * side to move, and then a letter for each cell. The others are the heuristics' packages.
 *
 * Each heuristic gets a line with two values a board, for the top side and then the bottom one, or
 * `!` for an exception. With -Dtimed it gets the nanoseconds that a call takes once warm.
 */
public class Environment {
    public static class Piece {
        public static final boolean WHITE = true, BLACK = false;
        public boolean empty, king, white;
    }

    public static class AIBoard {
        public Piece[][] _board;
        boolean movesWhite;

        public int getSize() { return _board.length; }
        public boolean getMovesWhite() { return movesWhite; }
    }

    public static class Judge {
        public static void updateLog(String text) {}
    }

    /** What the tests add to each heuristic's package. */
    public interface Heuristic extends ToIntFunction<AIBoard>, Consumer<Boolean> {}

    static AIBoard read(String line) {
        AIBoard board = new AIBoard();
        int size = (int) Math.sqrt(line.length() - 1);
        board.movesWhite = line.charAt(0) == 't';
        board._board = new Piece[size][size];
        for (int cell = 0; cell < size * size; cell++) {
            char letter = line.charAt(1 + cell);
            Piece piece = board._board[cell / size][cell % size] = new Piece();
            piece.empty = letter == '.';
            piece.king = Character.isUpperCase(letter);
            piece.white = Character.toLowerCase(letter) == 't';
        }
        return board;
    }

    static String values(Heuristic heuristic, List<AIBoard> boards) {
        StringBuilder line = new StringBuilder();
        for (AIBoard board : boards) {
            for (boolean top : new boolean[] {true, false}) {
                heuristic.accept(top);
                try {
                    line.append(heuristic.applyAsInt(board)).append(' ');
                } catch (RuntimeException thrown) {
                    line.append("! ");
                }
            }
        }
        return line.toString();
    }

    static volatile long total;

    static double nanoseconds(Heuristic heuristic, List<AIBoard> boards) {
        double best = Double.MAX_VALUE;
        heuristic.accept(true);
        for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
            long start = System.nanoTime(), sum = 0;
            for (AIBoard board : boards) sum += heuristic.applyAsInt(board);
            best = Math.min(best, (System.nanoTime() - start) / (double) boards.size());
            total = sum;
        }
        return best;
    }

    public static void main(String[] arguments) throws Exception {
        List<AIBoard> boards = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of(arguments[0]))) boards.add(read(line));
        java.io.PrintStream out = System.out;
        System.setOut(new java.io.PrintStream(java.io.OutputStream.nullOutputStream()));
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            Heuristic heuristic = (Heuristic) Class.forName(name + ".Caller").getConstructor().newInstance();
            boolean isTimed = System.getProperty("timed") != null;
            out.println(isTimed ? String.valueOf(nanoseconds(heuristic, boards)) : values(heuristic, boards));
        }
    }
}

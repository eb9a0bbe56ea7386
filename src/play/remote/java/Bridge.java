package plylab;

import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.rmi.RemoteException;
import java.util.Arrays;
import java.util.StringJoiner;
import referee.Player;

/** What plylab's Java programs share: lines of UTF-8, and boards as FENs. */
final class Bridge {
    static final int SQUARES = 32;
    private static final int WHITE = 1;
    private static final int BLACK = -1;
    private static final int KING = 2;

    /** The status that tells plylab to show the last line of standard error as the whole cause. */
    static final int EXPLAINED = 127;

    /** What a bot is told when the game has no ply limit. */
    private static final int WHOLE_GAME = 100;

    private Bridge() {}

    static BufferedReader reader(InputStream stream) {
        return new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8));
    }

    static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8), true);
    }

    /** Reads a FEN as plylab writes one: White's list, then Black's, with no ranges. */
    static int[] board(String fen) {
        int[] board = new int[SQUARES + 1];
        String[] fields = fen.split(":");
        place(board, fields[1].substring(1), WHITE);
        place(board, fields[2].substring(1), BLACK);
        return board;
    }

    private static void place(int[] board, String list, int colour) {
        for (String piece : list.split(",")) {
            if (piece.startsWith("K")) {
                board[Integer.parseInt(piece.substring(1))] = colour * KING;
            } else if (!piece.isEmpty()) {
                board[Integer.parseInt(piece)] = colour;
            }
        }
    }

    static String fen(int[] board, boolean whiteToMove) {
        return (whiteToMove ? "W" : "B") + ":W" + list(board, WHITE) + ":B" + list(board, BLACK);
    }

    private static String list(int[] board, int colour) {
        StringJoiner list = new StringJoiner(",");
        for (int square = 1; square <= SQUARES; square++) {
            if (board[square] * colour > 0) {
                list.add((board[square] * colour == KING ? "K" : "") + square);
            }
        }
        return list.toString();
    }

    /** The answer to the words of a `go` line. */
    static String askForMove(Player player, String[] go) throws RemoteException {
        int remaining = go[2].equals("-") ? WHOLE_GAME : Integer.parseInt(go[2]);
        return moveLine(player.getMove(board(go[1]), go[1].startsWith("W"), remaining));
    }

    /** The referee judges the path, and names whatever is wrong with it. */
    static String moveLine(int[] path) {
        if (path == null || path.length == 0) {
            return "move " + Arrays.toString(path);
        }
        StringJoiner line = new StringJoiner(" ").add("move");
        for (int square : path) {
            if (square < 0) {
                return "move " + Arrays.toString(path);
            }
            line.add(Integer.toString(square));
        }
        return line.toString();
    }

    static String oneLine(Object text) {
        return String.valueOf(text).replaceAll("\\s+", " ");
    }

    /** RMI wraps the exception that matters in several that do not. */
    static Throwable rootCause(Throwable failure) {
        return failure.getCause() == null ? failure : rootCause(failure.getCause());
    }

    static void fail(String cause) {
        writer(System.err).println(oneLine(cause));
        System.exit(EXPLAINED);
    }
}

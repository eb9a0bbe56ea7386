package plylab;

import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.StringJoiner;

/** What both directions share: lines of UTF-8, and boards as FENs. */
final class Bridge {
    static final int SQUARES = 32;
    private static final int WHITE = 1;
    private static final int BLACK = -1;
    private static final int KING = 2;

    /** The status that tells plylab to show the last line of standard error as the whole cause. */
    private static final int EXPLAINED = 127;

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

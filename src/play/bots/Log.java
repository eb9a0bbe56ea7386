package plylab;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;

/** Turns what a bot prints into `log` lines. Sending every one could cost a talkative bot its game. */
final class Log extends OutputStream {
    /** Of what one move prints, this many lines go out at once, and all but one as many at its end. */
    private static final int LINES = 100;
    private static final int LINE_BYTES = 4000;

    private final PrintWriter replies;
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private final Deque<String> held = new ArrayDeque<>();
    private long lines;

    Log(PrintWriter replies) {
        this.replies = replies;
    }

    @Override
    public synchronized void write(int next) {
        if (next == '\n') {
            endLine();
        } else if (partial.size() < LINE_BYTES) {
            partial.write(next);
        }
    }

    private void endLine() {
        String line = "log ".concat(new String(partial.toByteArray(), StandardCharsets.UTF_8));
        partial.reset();
        if (++lines <= LINES) {
            replies.println(line);
            return;
        }
        held.addLast(line);
        if (held.size() == LINES) {
            held.removeFirst();
        }
    }

    /** Sends what was held back. */
    synchronized void end() {
        if (partial.size() > 0) {
            endLine();
        }
        long leftOut = lines - LINES - held.size();
        if (leftOut > 0) {
            replies.printf(Locale.ROOT, "log [%,d line%s left out]%n", leftOut, leftOut > 1 ? "s" : "");
        }
        while (!held.isEmpty()) {
            replies.println(held.removeFirst());
        }
        lines = 0;
    }
}

package plylab;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.net.ServerSocket;
import java.net.Socket;
import java.rmi.server.RMISocketFactory;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import referee.Player;

/** Speaks the bot protocol for a class that implements referee.Player. Arguments: CLASS NAME. */
public final class Runner {
    private Runner() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader orders = Bridge.reader(System.in);
        PrintWriter replies = Bridge.writer(System.out);
        PrintWriter errors = Bridge.writer(System.err);
        Log log = new Log(replies);
        PrintStream printed = new PrintStream(log, true, "UTF-8");
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(printed);
        System.setErr(printed);
        System.setProperty("java.rmi.server.hostname", "127.0.0.1");
        RMISocketFactory.setSocketFactory(new NoSockets());
        // Loads the classes that a move needs, before the bot's clock runs.
        Bridge.moveLine(Bridge.board("B:WK1:B2"));
        replies.println("ready");
        int status = 0;
        try {
            Player player = make(arguments[0], arguments[1]);
            for (String line; (line = orders.readLine()) != null; ) {
                String reply = answer(player, line.split(" "));
                log.end();
                if (reply != null) {
                    replies.println(reply);
                }
            }
        } catch (Throwable failure) {
            log.end();
            errors.println(describe(failure));
            status = Bridge.EXPLAINED;
        }
        // The threads of RMI would keep Java running.
        Runtime.getRuntime().halt(status);
    }

    private static String answer(Player player, String[] words) throws IOException {
        if (words[0].equals("hello")) {
            String name = player.getName();
            return "name " + (name == null ? "" : Bridge.oneLine(name));
        }
        return words[0].equals("go") ? Bridge.askForMove(player, words) : null;
    }

    /** With no arguments if it can, or else with a name, as the course's HumanPlayer is made. */
    private static Player make(String className, String name) throws Throwable {
        Class<?> type = Class.forName(className);
        for (Object[] arguments : new Object[][] {{}, {name}}) {
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                Object[] types = Arrays.stream(arguments).map(Object::getClass).toArray();
                if (Arrays.equals(constructor.getParameterTypes(), types)) {
                    constructor.setAccessible(true);
                    try {
                        return (Player) constructor.newInstance(arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                }
            }
        }
        throw new InstantiationException(
            className + " needs a constructor with no arguments, or with only a String for its name");
    }

    /** The stack trace without this program's part, and then one line that says where and what. */
    private static String describe(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String lines = trace.toString().replaceAll("(?m)^\\tat plylab\\..*\\R", "");
        Throwable cause = Bridge.rootCause(failure);
        for (StackTraceElement frame : cause.getStackTrace()) {
            boolean isOwn = !frame.getClassName().matches("(javax?|sun|jdk|plylab)\\..*");
            if (isOwn && frame.getFileName() != null && frame.getLineNumber() > 0) {
                String place = frame.getFileName() + " line " + frame.getLineNumber();
                return lines + place + ": " + Bridge.oneLine(cause);
            }
        }
        return lines + Bridge.oneLine(cause);
    }

    /**
     * The course's bots extend UnicastRemoteObject, whose constructor listens on a port. They are
     * called directly here, so it is given a socket that is not real.
     */
    private static final class NoSockets extends RMISocketFactory {
        @Override
        public Socket createSocket(String host, int port) throws IOException {
            throw new IOException("there is no RMI registry here; register only in main");
        }

        @Override
        public ServerSocket createServerSocket(int port) throws IOException {
            return new ServerSocket() {
                @Override
                public int getLocalPort() {
                    return Math.max(port, 1);
                }

                @Override
                public Socket accept() {
                    while (true) {
                        LockSupport.park();
                    }
                }
            };
        }
    }
}

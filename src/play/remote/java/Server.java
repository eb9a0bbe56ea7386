package plylab;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.rmi.ConnectException;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.ExportException;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import referee.Player;

/**
 * An RMI bot that asks a listening plylab for each move, until its standard input ends. Arguments:
 * HOST PORT NAME SOURCE_HOST SOURCE_PORT MILLISECONDS HELLO_LINE.
 */
public final class Server implements Player {
    /** Left for the call's way here and back, which is slow the first time. */
    private static final long TRANSIT_MILLIS = 150;
    /** How often the registry is checked for this bot's name. */
    private static final long CHECK_MILLIS = 200;

    /** Kept here, since RMI would let an exported object be collected. */
    private static Server server;
    private static Registry ownRegistry;

    private static String lastWarning = "";
    private static long checksAlike;

    private final String sourceHost;
    private final int sourcePort;
    private final long millis;
    private final String hello;

    private Server(String sourceHost, int sourcePort, long millis, String hello) {
        this.hello = hello;
        this.sourceHost = sourceHost;
        this.sourcePort = sourcePort;
        this.millis = millis - Math.min(TRANSIT_MILLIS, millis / 4);
    }

    public static void main(String[] arguments) {
        try {
            server = new Server(arguments[3], Integer.parseInt(arguments[4]),
                Long.parseLong(arguments[5]), arguments[6]);
            serve(InetAddress.getByName(arguments[0]), Integer.parseInt(arguments[1]), arguments[2]);
            System.exit(0);
        } catch (Throwable failure) {
            Bridge.fail(explain(failure));
        }
    }

    private static String explain(Throwable failure) {
        Throwable cause = Bridge.rootCause(failure);
        if (cause instanceof ClassNotFoundException) {
            return "the running rmiregistry does not know referee.Player; start it in the"
                + " folder that holds `referee`, or stop it so that plylab starts its own";
        }
        return cause.toString();
    }

    private static void serve(InetAddress host, int port, String name) throws Exception {
        boolean isEverywhere = host.isAnyLocalAddress();
        if (!isEverywhere) {
            System.setProperty("java.rmi.server.hostname", host.getHostAddress());
        }
        RMIServerSocketFactory sockets = wanted -> new ServerSocket(wanted, 0, host);
        Remote stub = UnicastRemoteObject.exportObject(server, 0, null, sockets);
        // Loads the classes that a move needs, before any referee's clock runs.
        server.getName();
        Bridge.fen(Bridge.board("B:WK1:B2"), true);
        InetAddress home = isEverywhere ? InetAddress.getLoopbackAddress() : host;
        Callable<Registry> finder = () -> registry(home, port, sockets);
        Registry registry = finder.call();
        registry.rebind(name, stub);
        tell("ready " + where());
        ScheduledExecutorService checks = Executors.newSingleThreadScheduledExecutor();
        checks.scheduleWithFixedDelay(() -> keepRegistered(finder, name, stub),
            CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
        while (System.in.read() >= 0) {}
        checks.shutdown();
        checks.awaitTermination(CHECK_MILLIS, TimeUnit.MILLISECONDS);
        // Another bot may have taken the name since.
        if (registry.lookup(name).equals(stub)) {
            registry.unbind(name);
        }
    }

    /** A registry ends with the program that started it, which may be another bot. */
    private static void keepRegistered(Callable<Registry> finder, String name, Remote stub) {
        String warning = "";
        try {
            Registry registry = finder.call();
            if (!Arrays.asList(registry.list()).contains(name)) {
                registry.bind(name, stub);
                tell("note `" + name + "` had left the registry, and is registered again " + where());
            } else if (!registry.lookup(name).equals(stub)) {
                warning = "another bot has taken the name `" + name + "`; this one takes it back if it is freed";
            }
        } catch (Exception failure) {
            warning = "cannot keep `" + name + "` registered: " + explain(failure);
        }
        // One failed check may only have met a registry as it closed.
        checksAlike = warning.equals(lastWarning) ? checksAlike + 1 : 1;
        lastWarning = warning;
        if (checksAlike == 2 && !warning.isEmpty()) {
            tell("note warning: " + warning);
        }
    }

    private static String where() {
        return ownRegistry == null ? "in the running registry" : "in a registry of its own";
    }

    private static void tell(String line) {
        Bridge.writer(System.out).println(Bridge.oneLine(line));
    }

    private static Registry registry(InetAddress host, int port, RMIServerSocketFactory sockets)
        throws RemoteException {
        Registry registry = LocateRegistry.getRegistry(host.getHostAddress(), port);
        try {
            registry.list();
        } catch (ConnectException nobodyThere) {
            try {
                ownRegistry = LocateRegistry.createRegistry(port, null, sockets);
            } catch (ExportException taken) {
                // The other bot of a pair may have started one in the meantime.
                registry.list();
            }
        }
        return registry;
    }

    @Override
    public String getName() throws RemoteException {
        return ask(hello, "name ");
    }

    @Override
    public int[] getMove(int[] board, boolean isWhite, int movesRemaining) throws RemoteException {
        if (board == null || board.length <= Bridge.SQUARES) {
            throw new RemoteException("the board must have 33 entries, of which the first is unused");
        }
        String go = "go " + Bridge.fen(board, isWhite) + " " + Math.max(movesRemaining, 1) + " " + millis;
        String[] squares = ask(hello + "\n" + go, "move ").split(" ");
        int[] path = new int[squares.length];
        for (int i = 0; i < path.length; i++) {
            path[i] = Integer.parseInt(squares[i]);
        }
        return path;
    }

    /** Each call has a connection of its own, so that several referees can call at once. */
    private String ask(String orders, String keyword) throws RemoteException {
        String cause = "plylab gave no answer";
        try (Socket socket = new Socket(sourceHost, sourcePort)) {
            socket.setTcpNoDelay(true);
            PrintWriter out = Bridge.writer(socket.getOutputStream());
            out.println(orders);
            BufferedReader in = Bridge.reader(socket.getInputStream());
            for (String line; (line = in.readLine()) != null && !line.equals("resign"); ) {
                if (line.startsWith(keyword)) {
                    return line.substring(keyword.length());
                } else if (line.startsWith("log ")) {
                    cause = line.substring("log ".length());
                }
            }
        } catch (IOException failure) {
            cause = failure.toString();
        }
        throw new RemoteException(cause);
    }
}

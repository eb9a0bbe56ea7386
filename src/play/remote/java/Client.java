package plylab;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.rmi.ConnectException;
import java.rmi.NotBoundException;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.util.Arrays;
import referee.Player;

/** A bot on standard streams that asks an RMI bot for each move. Arguments: HOST PORT NAME. */
public final class Client {
    private Client() {}

    public static void main(String[] arguments) {
        try {
            converse(arguments[0], Integer.parseInt(arguments[1]), arguments[2]);
        } catch (Throwable failure) {
            Throwable cause = Bridge.rootCause(failure);
            StackTraceElement[] trace = cause.getStackTrace();
            if (cause instanceof ClassNotFoundException) {
                Bridge.fail("the bot needs a class that is not on the CLASSPATH: " + cause.getMessage());
            }
            boolean isOwn = trace.length > 0 && !trace[0].getClassName().matches("(java|sun|jdk)\\..*");
            Bridge.fail("the call to the bot failed: " + cause + (isOwn ? " at " + trace[0] : ""));
        }
    }

    private static void converse(String host, int port, String name) throws Exception {
        BufferedReader orders = Bridge.reader(System.in);
        PrintWriter replies = Bridge.writer(System.out);
        // Loads the classes that a move needs, before the bot's clock runs.
        Bridge.moveLine(Bridge.board("B:WK1:B2"));
        replies.println("ready");
        Player player = null;
        for (String line; (line = orders.readLine()) != null; ) {
            String[] words = line.split(" ");
            if (words[0].equals("hello")) {
                player = find(host, port, name);
                replies.println("name " + Bridge.oneLine(nameOf(player)));
            } else if (words[0].equals("go")) {
                replies.println(Bridge.askForMove(player, words));
            }
        }
    }

    private static Player find(String host, int port, String name) throws RemoteException {
        Registry registry = LocateRegistry.getRegistry(host, port);
        try {
            Object found = registry.lookup(name);
            if (found instanceof Player) {
                return (Player) found;
            }
            Bridge.fail("`" + name + "` is registered, but is not a referee.Player");
        } catch (ConnectException refused) {
            Bridge.fail("no RMI registry answers on port " + port + " of " + host);
        } catch (NotBoundException missing) {
            Bridge.fail("no bot is registered as `" + name + "`; the registry holds "
                + Arrays.toString(registry.list()));
        }
        return null;
    }

    private static String nameOf(Player player) throws RemoteException {
        try {
            String name = player.getName();
            return name == null ? "" : name;
        } catch (ConnectException refused) {
            Bridge.fail("the bot is registered, but has stopped or needs to be started with"
                + " -Djava.rmi.server.hostname=ITS_ADDRESS (" + refused.getMessage().split(";")[0] + ")");
            return null;
        }
    }
}

package student;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.rmi.registry.LocateRegistry;
import java.rmi.registry.Registry;
import java.rmi.server.RMIServerSocketFactory;
import java.rmi.server.UnicastRemoteObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import referee.Player;

/** Starts a registry with a good bot and four bad ones, prints its port, and then each call. */
public class Bots implements Player {
    private static final List<Object> EXPORTED = new ArrayList<>();
    private static int port;
    private final String name;

    private Bots(String name) {
        this.name = name;
    }

    public static void main(String[] arguments) throws Exception {
        System.setProperty("java.rmi.server.hostname", "127.0.0.1");
        RMIServerSocketFactory loopback = wanted -> {
            ServerSocket socket = new ServerSocket(wanted, 0, InetAddress.getLoopbackAddress());
            port = socket.getLocalPort();
            return socket;
        };
        Registry registry = LocateRegistry.createRegistry(0, null, loopback);
        EXPORTED.add(registry);
        for (String name : new String[] {"first", "thrower", "sleeper", "blank", "late"}) {
            Bots bot = new Bots(name);
            EXPORTED.add(bot);
            registry.rebind(name, UnicastRemoteObject.exportObject(bot, 0, null, loopback));
        }
        System.out.println(port);
        System.in.read();
        System.exit(0);
    }

    @Override
    public String getName() {
        return "Zo\u00eb\n" + name;
    }

    @Override
    public synchronized int[] getMove(int[] board, boolean isWhite, int movesRemaining) {
        switch (name) {
            case "thrower":
                return new int[] {board[33]};
            case "sleeper":
                while (true) {
                    LockSupport.park();
                }
            case "late":
                for (long end = System.nanoTime() + 5_000_000_000L; !isWhite && System.nanoTime() < end; ) {
                    LockSupport.parkNanos(10_000_000);
                }
                return new int[] {32, 27};
            case "blank":
                return null;
            default:
                System.out.println(Arrays.toString(board) + " " + isWhite + " " + movesRemaining);
                return isWhite ? new int[] {32, 27} : new int[] {9, 18, 25};
        }
    }
}

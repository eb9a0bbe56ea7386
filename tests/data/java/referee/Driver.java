package referee;

import java.rmi.Naming;
import java.rmi.RemoteException;
import java.util.Arrays;

/** Asks the bot at a URL for its name, then for a move in each of a few positions. */
public class Driver {
    public static void main(String[] arguments) throws Exception {
        Player player = (Player) Naming.lookup(arguments[0]);
        System.out.println(player.getName());
        ask(player, false, 100, 9, -1, 14, 1, 22, 1, 32, 1);
        ask(player, true, 100, 9, 2, 14, -1, 1, -2);
        // On the last ply the capture of two men wins, though that of a king is worth more.
        ask(player, false, 1, 9, -1, 14, 1, 22, 1, 4, -1, 8, 2);
        ask(player, false, 100, 9, -1, 14, 1, 22, 1, 4, -1, 8, 2);
        ask(player, true, 100, 1, -1);
    }

    /** `pieces` holds squares, each followed by what stands on it. */
    private static void ask(Player player, boolean isWhite, int remaining, int... pieces) {
        int[] board = new int[33];
        for (int i = 0; i < pieces.length; i += 2) {
            board[pieces[i]] = pieces[i + 1];
        }
        try {
            System.out.println(Arrays.toString(player.getMove(board, isWhite, remaining)));
        } catch (RemoteException refusal) {
            System.out.println(refusal.getCause().getMessage());
        }
    }
}

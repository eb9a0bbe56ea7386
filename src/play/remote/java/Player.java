package referee;

import java.rmi.Remote;
import java.rmi.RemoteException;

/** What a bot of the competition implements. RMI matches it by name and signatures. */
public interface Player extends Remote {
    /**
     * @param board squares 1 to 32: -2 a black king, -1 a black man, 0 empty, 1 a white man, 2 a
     *     white king
     * @param movesRemaining plies until the pieces are counted
     * @return every square that the moving piece stands on
     */
    int[] getMove(int[] board, boolean isWhite, int movesRemaining) throws RemoteException;

    String getName() throws RemoteException;
}

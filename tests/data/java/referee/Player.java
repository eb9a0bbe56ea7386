package referee;

public interface Player extends java.rmi.Remote {
    int[] getMove(int[] board, boolean isWhite, int movesRemaining) throws java.rmi.RemoteException;

    String getName() throws java.rmi.RemoteException;
}

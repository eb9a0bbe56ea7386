package checkers;

public class Caller implements checkers.Environment.Heuristic {
    public void accept(Boolean top) { EvaluatePosition.changeColor(top); }
    public int applyAsInt(AIBoard board) { return EvaluatePosition.evaluatePosition(board); }
}

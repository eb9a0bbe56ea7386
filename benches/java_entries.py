"""Makes up a class's Java entries, as varied as students' are, and with their usual mistakes."""

from __future__ import annotations

import random
from pathlib import Path

FRAME = """package checkers;

public class EvaluatePosition {{
    static private final int WIN = Integer.MAX_VALUE / 2;
    static private final int LOSE = Integer.MIN_VALUE / 2;
    static private boolean _color;
    static public void changeColor(boolean color) {{ _color = color; }}
    static public boolean getColor() {{ return _color; }}

    {members}

    static boolean isFree(AIBoard board, int row, int col) {{
        int size = board.getSize();
        return row >= 0 && row < size && col >= 0 && col < size && board._board[row][col].empty;
    }}

    static public int evaluatePosition(AIBoard board) {{
        {totals}
        int size = board.getSize();
        for (int row = 0; row < size; row++) {{
            for (int col = (row + 1) % 2; col < size; col += 2) {{
                Piece piece = board._board[row][col];
                if (piece.empty) continue;
                int ahead = piece.white ? 1 : -1, rank = piece.white ? row : size - 1 - row;
                int worth = piece.king ? {king} : 100;
                {terms}
                if (piece.white == getColor()) ours += worth;
                else theirs += worth;
            }}
        }}
        if (ours == 0) return LOSE;
        if (theirs == 0) return WIN;
        return {result};
    }}
}}
"""

# Each `#` becomes a weight.
TERMS = [
    "if (!piece.king) worth += # * rank;",
    "if (!piece.king && rank == 0) worth += 3 * #;",
    "if (col == 0 || col == size - 1) worth += #;",
    "if (row > 1 && row < size - 2 && col > 1 && col < size - 2) worth += 2 * #;",
    "worth += (int) (0.5 * # * (size - Math.abs(row - 3.5) - Math.abs(col - 3.5)));",
    (
        "for (int side = -1; side <= 1; side += 2) if (isFree(board, row + ahead, col + side)) "
        "worth += #;"
    ),
    (
        "if (rank > 0 && col > 0 && !board._board[row - ahead][col - 1].empty "
        "&& board._board[row - ahead][col - 1].white == piece.white) worth += #;"
    ),
]
MISTAKES = [
    # The colour of a square that may be empty.
    "if (rank > 0 && col > 0 && board._board[row - ahead][col - 1].white) worth += #;",
    # A square that may be off the board.
    "if (piece.king && board._board[row - 1][col].empty) worth += #;",
]
RESULTS = ["ours - theirs", "ours - theirs", "1000 * (ours - theirs) / (ours + theirs)"]


def entry(number: int) -> str:
    """The text of one entry, which is the same on every run."""
    rng = random.Random(number)
    terms = rng.sample(TERMS, rng.randint(1, 5)) + [it for it in MISTAKES if rng.random() < 0.1]
    members, totals = [], "int ours = 0, theirs = 0;"
    if rng.random() < 0.4:
        rows = [", ".join(str(rng.randint(0, 9)) for _ in range(8)) for _ in range(8)]
        members.append("static final int[][] SQUARES = {{" + "}, {".join(rows) + "}};")
        terms.append("worth += # * SQUARES[rank][col];")
    if rng.random() < 0.2:
        members.append("static int ours, theirs;")
        totals = "ours = theirs = 0;"
    weighted = [term.replace("#", str(rng.randint(1, 9))) for term in terms]
    return FRAME.format(
        members="\n    ".join(members),
        totals=totals,
        king=rng.randint(120, 500),
        terms="\n                ".join(weighted),
        result=rng.choice(RESULTS),
    )


def write_class(folder: Path, students: int) -> None:
    """Writes the entries as Moodle exports them."""
    for number in range(students):
        own = folder / f"Student {number:04} Example_{70000 + number}_assignsubmission_file"
        own.mkdir(parents=True)
        (own / "EvaluatePosition.java").write_text(entry(number), encoding="utf-8")

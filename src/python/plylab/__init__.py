"""A lab for game heuristics.

Board      lists and plays moves, in any game
Heuristic  asks a Rhai or Java script about a position, or searches with it
match, run play games into a results folder
Results    reads such a folder
"""

from ._native import VERSION, Board, Heuristic, Move, Results, match, run
from ._values import Chart, Outcome, Piece, SearchResult

__version__ = VERSION
__all__ = [
    "Board",
    "Chart",
    "Heuristic",
    "Move",
    "Outcome",
    "Piece",
    "Results",
    "SearchResult",
    "match",
    "run",
]

"""The small values that the native module returns. It fills their fields in this order."""

from __future__ import annotations

from typing import NamedTuple

from ._native import Move


class Piece(NamedTuple):
    """What is on a square. An empty or unplayable one is neither `king` nor `white`."""

    empty: bool
    king: bool
    white: bool

    def __bool__(self) -> bool:
        return not self.empty


class Outcome(NamedTuple):
    """How a game ended.

    `winner` is True if the `white` side won, False if it lost, and None for a draw. `reason` is as
    in `games.csv`, such as "no-pieces".
    """

    winner: bool | None
    reason: str


class SearchResult(NamedTuple):
    """What a search found.

    `value` is for the side to move. It is infinite if the search has seen a forced win or loss,
    which is then `plies_to_end` away. `line` is the moves that it expects, starting with `move`.
    """

    move: Move
    value: float
    plies_to_end: int | None
    line: list[Move]
    depth: int
    nodes: int


class Chart(NamedTuple):
    """A picture, which a notebook shows."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<Chart>"

#!/usr/bin/env python3
"""Measures perft through `legal_moves`, `push` and `pop`, in plylab and in py-draughts, in one run.

Run it with a Python that has both: `pip install . py-draughts==1.10.1`. The same function drives
the two boards, and makes every move, even the last. The counts must agree.
"""

from __future__ import annotations

import argparse
import importlib
import sys
import time
from typing import Any

import plylab

# The name of py-draughts' class for each game, and the same rules here.
GAMES: dict[str, tuple[str, dict[str, Any]]] = {
    "8x8, optional captures": ("AmericanBoard", {"game": "draughts", "captures": "optional"}),
    "10x10 international": ("StandardBoard", {"game": "international"}),
}


def perft(board: Any, depth: int) -> int:
    if depth == 0:
        return 1
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += perft(board, depth - 1)
        board.pop()
    return leaves


def timed(board: Any, depth: int) -> tuple[float, int]:
    """The seconds of processor time, and the leaves."""
    started = time.process_time()
    leaves = perft(board, depth)
    return max(time.process_time() - started, 1e-9), leaves


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=6)
    parser.add_argument("--rounds", type=int, default=3, help="turns each; the fastest counts")
    options = parser.parse_args()
    draughts = importlib.import_module("draughts")
    for name, (their_class, rules) in GAMES.items():
        boards = plylab.Board(**rules), getattr(draughts, their_class)()
        rounds = range(max(1, options.rounds))
        runs = [[timed(board, options.depth) for board in boards] for _ in rounds]
        (our_time, leaves), (their_time, their_leaves) = (min(side) for side in zip(*runs))
        if leaves != their_leaves:
            sys.exit(f"{name}: plylab counts {leaves} leaves, but py-draughts {their_leaves}")
        print(f"{name}: {leaves:,} leaves at depth {options.depth}")
        print(f"plylab      {leaves / our_time:12,.0f} leaves/s")
        print(f"py-draughts {leaves / their_time:12,.0f} leaves/s")
        print(f"ratio       {their_time / our_time:12.1f}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())

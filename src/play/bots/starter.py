"""A bot that searches with alpha-beta pruning. It plays every game that plylab has."""

from __future__ import annotations

from contextlib import suppress
from math import inf
from time import perf_counter

from plylab import Board, Move

MAX_DEPTH = 6  # Raise this, and the bot searches for as long as it is given.


def evaluate(board: Board) -> float:
    """How good the position is for the side to move. Improve this first."""
    return len(board.pieces(board.turn)) - len(board.pieces(not board.turn))


def search(
    board: Board, depth: int, alpha: float, beta: float, stop: float
) -> tuple[float, Move | None]:
    """The position's value for the side to move, and its best move."""
    if perf_counter() > stop:
        raise TimeoutError
    if outcome := board.outcome():
        win = 1_000_000 + depth  # A quicker win is worth more.
        return {board.turn: win, not board.turn: -win, None: 0}[outcome.winner], None
    if depth == 0:
        return evaluate(board), None
    best = None
    for candidate in board.legal_moves:
        board.push(candidate)
        value = -search(board, depth - 1, -beta, -alpha, stop)[0]  # Their gain is our loss.
        board.pop()
        if value > alpha:
            alpha, best = value, candidate
        if alpha >= beta:  # The opponent would never allow this line, so skip the other moves.
            break
    return alpha, best


def move(board: Board, seconds: float) -> Move:
    """Searches one ply deeper each time, and plays the move of the last depth that finished."""
    stop = perf_counter() + 0.7 * seconds  # The answer needs time to arrive.
    best = board.legal_moves[0]
    with suppress(TimeoutError):
        for depth in range(1, MAX_DEPTH + 1):
            best = search(board, depth, -inf, inf, stop)[1] or best
    return best

#!/usr/bin/env python3
"""Replays the games of results folders through programs that share no code with plylab.

Run it as `python3 tests/independent_replay.py DIR...`, with the packages of `.ci/requirements.txt`.
OpenSpiel judges Breakthrough, Othello and Connect 4, and py-draughts judges 10×10 international
draughts. The games must begin from the usual start, under the usual rules, and end on the board.
The status is 1 if any move is illegal, or any game ends at another ply or with another result.
"""

from __future__ import annotations

import argparse
import csv
import importlib
import itertools
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple, Protocol


class Disagreement(Exception):
    """What the other program finds wrong with a game."""


class Game(NamedTuple):
    kind: str
    columns: int
    rows: int
    moves: list[str]
    result: str


class Referee(Protocol):
    def play(self, move: str) -> bool:
        """Makes a move that is in plylab's notation, and says whether it was legal."""

    def result(self) -> str | None:
        """`top`, `bottom` or `draw`, once the game is over."""


def squares_of(move: str) -> list[int]:
    """The path of a move such as `9x18x25`, counting from 0."""
    return [int(number) - 1 for number in re.split("[-x]", move)]


class OpenSpiel:
    def __init__(self, game: Game) -> None:
        self.game = game
        size = {"rows": game.rows, "columns": game.columns}
        name, parameters, self.sides = {
            "breakthrough": ("breakthrough", size, ["top", "bottom"]),
            "connect4": ("connect_four", size, ["top", "bottom"]),
            "othello": ("othello", {}, ["bottom", "top"]),
        }[game.kind]
        rules = importlib.import_module("pyspiel").load_game(name, parameters)
        self.state = rules.new_initial_state()

    def notation(self, action: int) -> str:
        """One of the legal actions, as plylab writes it."""
        if self.game.kind == "connect4":
            return str(action + 1)
        text: str = self.state.action_to_string(action)
        if self.game.kind == "othello":
            return text
        # Such as `a7b6*`, with the rows counted from the bottom, and a star for a capture.
        numbers = [
            (self.game.rows - int(row)) * self.game.columns + ord(column) - ord("a") + 1
            for column, row in re.findall(r"([a-z])(\d)", text)
        ]
        return ("x" if text.endswith("*") else "-").join(map(str, numbers))

    def play(self, move: str) -> bool:
        for action in self.state.legal_actions():
            if self.notation(action) == move:
                self.state.apply_action(action)
                return True
        return False

    def result(self) -> str | None:
        if not self.state.is_terminal():
            return None
        winners = [side for side, score in zip(self.sides, self.state.returns()) if score > 0]
        return winners[0] if winners else "draw"


class PyDraughts:
    def __init__(self) -> None:
        self.board = importlib.import_module("draughts.boards.standard").Board()
        self.mover, self.waiter = "bottom", "top"

    def jumped(self, path: list[int]) -> set[int]:
        """The pieces that a path passes over, apart from the one that moves."""
        cells = [(square // 5, 2 * (square % 5) + 1 - square // 5 % 2) for square in path]
        passed = set()
        for (row, col), (to_row, to_col) in itertools.pairwise(cells):
            down, right = (1 if to_row > row else -1), (1 if to_col > col else -1)
            for step in range(1, abs(to_row - row)):
                passed.add((row + step * down) * 5 + (col + step * right) // 2)
        return {square for square in passed - {path[0]} if self.board[square] != 0}

    def play(self, move: str) -> bool:
        # Captures with the same two ends and the same victims are one move, whatever the path.
        path = squares_of(move)
        wanted = (path[0], path[-1], self.jumped(path))
        for legal in self.board.legal_moves:
            if (legal.square_list[0], legal.square_list[-1], set(legal.captured_list)) == wanted:
                self.board.push(legal)
                self.mover, self.waiter = self.waiter, self.mover
                return True
        return False

    def result(self) -> str | None:
        if not self.board.legal_moves:
            return self.waiter
        # plylab leaves out the draws after 16 and after 5 moves against a lone king.
        is_drawn = self.board.is_threefold_repetition or self.board.is_25_moves_rule
        return "draw" if is_drawn else None


def replay(game: Game) -> None:
    referee: Referee = PyDraughts() if game.kind == "international" else OpenSpiel(game)
    for ply, move in enumerate(game.moves, start=1):
        if referee.result() is not None:
            raise Disagreement(f"it is over before ply {ply}")
        if not referee.play(move):
            raise Disagreement(f"ply {ply}, {move}, is illegal")
    if referee.result() != game.result:
        raise Disagreement(f"its result is {referee.result() or 'still open'}, not {game.result}")


def read_games(folder: Path) -> dict[str, Game]:
    """By their numbers in `games.csv`."""
    variants = json.loads((folder / "run.json").read_text(encoding="utf-8"))["variants"]
    rules = {variant["name"]: variant["rules"] for variant in variants}
    games = {}
    with (folder / "games.csv").open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            kind, size = (rules[row["variant"]][key] for key in ("game", "size"))
            sides = [int(side) for side in str(size).split("x")]
            games[row["game"]] = Game(
                kind, sides[0], sides[-1], row["moves"].split(), row["result"]
            )
    return games


def fault_of(game: Game) -> str | None:
    try:
        replay(game)
    except Disagreement as disagreement:
        return str(disagreement)
    return None


def spoilt_copies(game: Game) -> list[Game]:
    """With another result, a move too few, a move too many, and a move that is not legal."""
    illegal = {"connect4": "0", "othello": "a1"}.get(game.kind, "1-2")
    return [
        game._replace(result="top" if game.result != "top" else "draw"),
        game._replace(moves=game.moves[:-1]),
        game._replace(moves=game.moves + game.moves[-1:]),
        game._replace(moves=[illegal, *game.moves[1:]]),
    ]


def check(folder: Path) -> list[str]:
    games = read_games(folder)
    if not games:
        return ["it has no games"]
    faults = [f"game {number}: {why}" for number, game in games.items() if (why := fault_of(game))]
    # A referee that passed everything would prove nothing.
    if not faults and not all(map(fault_of, spoilt_copies(next(iter(games.values()))))):
        faults.append("a game that was spoilt on purpose passed")
    plies = sum(len(game.moves) for game in games.values())
    print(f"{folder}: {len(games)} games, {plies} plies, {len(faults)} faults")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    folders = parser.parse_args().folders
    faults = [f"{folder}: {fault}" for folder in folders for fault in check(folder)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

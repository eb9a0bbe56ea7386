#!/usr/bin/env python3
"""Measures plylab against OpenSpiel in one run: whole games at depth 4, and Monte Carlo search.

Run it as `python3 benches/openspiel.py`, or name the games after it. It builds plylab, and installs
OpenSpiel from PyPI into `target/openspiel`. With `--plylab`, it uses that program and the Python
that runs it. Everything plays on one thread. The games at depth 4 use the `example` heuristic,
without quiescence. `mcts_match.py` has the match between the two Monte Carlo searches.
"""

from __future__ import annotations

import argparse
import csv
import functools
import importlib
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import mcts_match

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
ENVIRONMENT = TARGET / "openspiel"
DEPTH = 4
OPENING_PLIES = 3


class Run(NamedTuple):
    games: int
    plies: int
    seconds: float

    def rate(self) -> float:
        return self.games / self.seconds

    def __str__(self) -> str:
        return f"{self.rate():8.1f} games/s, of {self.plies / self.games:.0f} plies on average"


def rerun_with_openspiel() -> int:
    venv.create(ENVIRONMENT, with_pip=True)
    python = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "open_spiel==2.0.2"], check=True)
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return subprocess.call([python, *sys.argv])


def draughts_lead(board: str) -> float:
    """A man is 1 and a king is 5. One `8` is a row's label."""
    return board.count("o") - board.count("+") + 5 * (board.count("8") - 1 - board.count("*"))


def breakthrough_lead(board: str) -> float:
    """A pawn is 1. One `b` is a column's label."""
    return board.count("b") - 1 - board.count("w")


def othello_lead(board: str) -> float:
    """A disc is 1, and one in a corner is 10. Two lines of headings come before the rows."""
    rows = board.splitlines()[2:10]
    discs = "".join(rows) + 9 * (rows[0][2] + rows[0][16] + rows[7][2] + rows[7][16])
    return discs.count("x") - discs.count("o")


def connect4_lead(board: str) -> float:
    """A pair of neighbours is 1. A row is seven letters and the end of a line."""
    pairs = [*itertools.pairwise(board), *zip(board, board[8:])]
    return pairs.count(("x", "x")) - pairs.count(("o", "o"))


class Contest(NamedTuple):
    openspiel_name: str
    # The example heuristic for the first player, read off OpenSpiel's drawing of the board.
    lead: Callable[[str], float]
    our_games: int
    their_games: int


CONTESTS = {
    "draughts": Contest("checkers", draughts_lead, 4000, 40),
    "breakthrough": Contest("breakthrough", breakthrough_lead, 1000, 10),
    "othello": Contest("othello", othello_lead, 2000, 20),
    "connect4": Contest("connect_four", connect4_lead, 10000, 100),
}


def value(contest: Contest, player: int, state: Any) -> float:
    """OpenSpiel gives a won game 1, so a heuristic must stay below that."""
    return contest.lead(str(state)) / (1000 if player == 0 else -1000)


def play_openspiel(contest: Contest, games: int) -> Run:
    game = importlib.import_module("pyspiel").load_game(contest.openspiel_name)
    search = importlib.import_module("open_spiel.python.algorithms.minimax").alpha_beta_search
    rng = random.Random(1)
    plies, started = 0, time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        for _ in range(OPENING_PLIES):
            state.apply_action(rng.choice(state.legal_actions()))
        while not state.is_terminal():
            player = state.current_player()
            heuristic = functools.partial(value, contest, player)
            _, action = search(game, state, heuristic, DEPTH, player)
            state.apply_action(action)
        plies += state.move_number()
    return Run(games, plies, time.perf_counter() - started)


def play_plylab(program: Path, game: str, games: int) -> Run:
    """Times the whole command: compiling, playing, and writing every file."""
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--game {game} --depth {DEPTH} --quiescence false --threads 1 --games {games}"
        command = [str(program), "match", "example", "example", *flags.split()]
        started = time.perf_counter()
        subprocess.run([*command, "--out", folder], check=True, capture_output=True)
        seconds = time.perf_counter() - started
        with (Path(folder) / "games.csv").open(newline="", encoding="utf-8") as file:
            return Run(games, sum(int(row["plies"]) for row in csv.DictReader(file)), seconds)


def compare(program: Path, game: str, rounds: int, share: float) -> None:
    contest = CONTESTS[game]
    our_games = 2 * max(1, round(share * contest.our_games / 2))
    their_games = max(1, round(share * contest.their_games))
    runs = [
        (play_plylab(program, game, our_games), play_openspiel(contest, their_games))
        for _ in range(rounds)
    ]
    ours, theirs = (max(side, key=Run.rate) for side in zip(*runs))
    print(f"{game}\nplylab    {ours}\nOpenSpiel {theirs}")
    by_plies = ours.plies / ours.seconds / (theirs.plies / theirs.seconds)
    print(f"ratio     {ours.rate() / theirs.rate():8.1f} by games, and {by_plies:.1f} by plies\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"of {', '.join(CONTESTS)}")
    parser.add_argument("--rounds", type=int, default=3, help="turns each; the fastest counts")
    parser.add_argument("--share", type=float, default=1.0, help="of the usual number of games")
    parser.add_argument("--plylab", type=Path, help="a program that is already built")
    parser.add_argument("--only", choices=["alphabeta", "mcts"], help="one of the two comparisons")
    parser.add_argument("--playouts", type=int, default=1000, help="for each move of mcts")
    parser.add_argument("--uct-c", type=float, default=2.0, help="OpenSpiel's exploration constant")
    options = parser.parse_args()
    if unknown := [game for game in options.games if game not in CONTESTS]:
        parser.error(f"`{unknown[0]}` is not one of {', '.join(CONTESTS)}")
    if options.plylab is None and Path(sys.prefix).resolve() != ENVIRONMENT.resolve():
        return rerun_with_openspiel()
    program = options.plylab or TARGET / "release" / "plylab"
    for game in options.games or CONTESTS:
        if options.only != "mcts":
            compare(program, game, max(1, options.rounds), options.share)
        if options.only != "alphabeta":
            name, games = CONTESTS[game].openspiel_name, 2 * max(1, round(options.share * 50))
            mcts_match.Match(program, game, name, options.playouts, options.uct_c).compare(games)
    return 0


if __name__ == "__main__":
    sys.exit(main())

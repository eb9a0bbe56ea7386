#!/usr/bin/env python3
"""Measures whole games of draughts at depth 4, in plylab and in OpenSpiel, in one run.

Run it as `python3 benches/openspiel.py`. It builds plylab, and installs OpenSpiel from PyPI into
`target/openspiel`. Both play on one thread, without quiescence, counting a man 1 and a king 5.
"""

from __future__ import annotations

import argparse
import csv
import functools
import importlib
import os
import random
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from typing import Any, NamedTuple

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


def material(player: int, state: Any) -> int:
    """The example heuristic, read off the drawn board, where one `8` is a row's label."""
    board = str(state)
    lead = board.count("o") - board.count("+") + 5 * (board.count("8") - 1 - board.count("*"))
    return lead if player == 0 else -lead


def play_openspiel(games: int) -> Run:
    game = importlib.import_module("pyspiel").load_game("checkers")
    search = importlib.import_module("open_spiel.python.algorithms.minimax").alpha_beta_search
    dice = random.Random(1)
    plies, started = 0, time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        for _ in range(OPENING_PLIES):
            state.apply_action(dice.choice(state.legal_actions()))
        while not state.is_terminal():
            player = state.current_player()
            _, action = search(game, state, functools.partial(material, player), DEPTH, player)
            state.apply_action(action)
        plies += state.move_number()
    return Run(games, plies, time.perf_counter() - started)


def play_plylab(games: int) -> Run:
    """Times the whole command: compiling, playing, and writing every file."""
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--depth {DEPTH} --quiescence false --threads 1 --games {games}".split()
        command = [str(TARGET / "release" / "plylab"), "match", "example", "example", *flags]
        started = time.perf_counter()
        subprocess.run([*command, "--out", folder], check=True, capture_output=True)
        seconds = time.perf_counter() - started
        with (Path(folder) / "games.csv").open(newline="", encoding="utf-8") as file:
            return Run(games, sum(int(row["plies"]) for row in csv.DictReader(file)), seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="turns each; the fastest counts")
    rounds = max(1, parser.parse_args().rounds)
    if Path(sys.prefix).resolve() != ENVIRONMENT.resolve():
        return rerun_with_openspiel()
    runs = [(play_plylab(4000), play_openspiel(40)) for _ in range(rounds)]
    ours, theirs = (max(side, key=Run.rate) for side in zip(*runs))
    print(f"plylab    {ours}\nOpenSpiel {theirs}")
    by_plies = ours.plies / ours.seconds / (theirs.plies / theirs.seconds)
    print(f"ratio     {ours.rate() / theirs.rate():8.1f} by games, and {by_plies:.1f} by plies")
    return 0


if __name__ == "__main__":
    sys.exit(main())

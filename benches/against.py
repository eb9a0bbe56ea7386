#!/usr/bin/env python3
"""Plays the same matches with two builds of plylab, checks that the games agree, and compares speeds.

Run it as `python3 benches/against.py OTHER`, where OTHER is the path of the other program. Each
time is the processor time of the whole command, on one thread; on Windows it is the wall time.
The exit status is 1 if any game differs.
"""

from __future__ import annotations

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
# The arguments of `plylab match`, and the usual number of games.
MATCHES = {
    "example example,name=b --depth 2": 8000,
    "example example,name=b --depth 4": 4000,
    "example example,name=b --depth 4 --quiescence false": 4000,
    "example example,name=b --depth 6": 400,
    "samuel mobility --depth 4": 1000,
    "champion champion,name=b --depth 4": 600,
    "champion champion,name=b --depth 6": 100,
    "champion example --nodes 600": 400,
}
COMPARED_COLUMNS = ("start", "moves", "result", "reason", "detail")


class Run(NamedTuple):
    seconds: float
    games: list[tuple[str, ...]]


def clock() -> float:
    if os.name == "nt":
        return time.perf_counter()
    times = os.times()
    return times.children_user + times.children_system


def play(program: Path, match: str, games: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--games", str(games), "--threads", "1", "--out", folder]
        command = [str(program.resolve()), "match", *match.split(), *flags]
        started = clock()
        # The exit status is not 0 if a script fails, and such games are compared too.
        ran = subprocess.run(command, check=False, capture_output=True, text=True)
        seconds, table = clock() - started, Path(folder) / "games.csv"
        if not table.exists():
            sys.exit(f"{program} played no games:\n{ran.stderr}")
        with table.open(newline="", encoding="utf-8") as file:
            rows = [tuple(row[name] for name in COMPARED_COLUMNS) for row in csv.DictReader(file)]
        return Run(max(seconds, 1e-3), rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the program to compare with")
    parser.add_argument("--plylab", type=Path, default=TARGET / "release" / "plylab")
    parser.add_argument("--match", action="append", help="the players and flags of another match")
    parser.add_argument("--rounds", type=int, default=3, help="turns each; the fastest counts")
    parser.add_argument("--share", type=float, default=1.0, help="of the usual number of games")
    options = parser.parse_args()
    matches = dict.fromkeys(options.match, 1000) if options.match else MATCHES
    all_agree = True
    print("games/s    other  ratio  games   match")
    for match, usual in matches.items():
        games = 2 * max(1, round(options.share * usual / 2))
        programs, rounds = (options.plylab, options.other), range(max(1, options.rounds))
        runs = [[play(program, match, games) for program in programs] for _ in rounds]
        ours, theirs = (min(side) for side in zip(*runs))
        agree = ours.games == theirs.games
        all_agree &= agree
        rates = " ".join(f"{len(run.games) / run.seconds:8.1f}" for run in (ours, theirs))
        ratio, verdict = theirs.seconds / ours.seconds, "same" if agree else "DIFFER"
        print(f"{rates[1:]} {ratio:6.2f}  {verdict:6}  {match}", flush=True)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Measures `plylab grade` on a class of Java entries, and on one ten times as large, in one run.

Run it as `python3 benches/course.py`, on Linux or macOS. It builds plylab, unless `--plylab` names
the program. Each entry plays 100 games at depth 4 against each of three opponents, and feedback's
analysis is left out. It fails if a target is missed.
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

from java_entries import write_class

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
OPPONENTS = ["example", "formation", "champion"]
POLL_SECONDS = 0.02

MOST_OVERHEAD = 1.3
MOST_MEGABYTES = 1000
# The most that time or memory for each entry may grow, from the smaller class to the larger.
MOST_GROWTH = 1.2


class Run(NamedTuple):
    entries: int
    games: int
    seconds: float
    # From the end of the first game to the end of the last.
    playing: float
    # What `games.csv` says that the moves took, divided among the threads.
    searching: float
    megabytes: float

    def __str__(self) -> str:
        return (
            f"{self.entries:,} entries, {self.games:,} games: {self.seconds:.1f} s in all, "
            f"{self.playing:.1f} s playing, {self.searching:.1f} s searching, "
            f"{self.megabytes:.0f} MB at most"
        )


def rubric(games: int) -> str:
    opponents = [f'[[opponent]]\nscript = "{name}"\npass = 0.5\nmarks = 10\n' for name in OPPONENTS]
    return "\n".join([f"games = {games}\nmax_games = {games}\n[search]\ndepth = 4\n", *opponents])


def watch(command: list[str], folder: Path) -> tuple[float, float, float]:
    """Gives the command's seconds, those in which `games.csv` gained rows, and its megabytes."""
    games, log = folder / "out" / "games.csv", folder / "log.txt"
    sizes_at: dict[int, float] = {}
    with log.open("w") as output:
        started = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        while True:
            ended, status, usage = os.wait4(process.pid, os.WNOHANG)
            if games.exists():
                sizes_at.setdefault(games.stat().st_size, time.monotonic())
            if ended:
                break
            time.sleep(POLL_SECONDS)
    seconds = time.monotonic() - started
    # Status 1 only says that some entry had a fault.
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(log.read_text(encoding="utf-8")[-2000:])
    with games.open("rb") as rows:
        header = len(rows.readline())
    times = [seen for size, seen in sizes_at.items() if size > header]
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, max(times) - min(times), usage.ru_maxrss * unit / 1e6


def grade(plylab: Path, entries: int, games: int, threads: int) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_class(folder / "class", entries)
        (folder / "rubric.toml").write_text(rubric(games), encoding="utf-8")
        flags = ["--rubric", "rubric.toml", "--out", "out", "--threads", str(threads)]
        command = [str(plylab), "grade", "class", *flags, "--no-analysis"]
        seconds, playing, megabytes = watch(command, folder)
        with (folder / "out" / "games.csv").open(encoding="utf-8", newline="") as rows:
            times = [float(row["top_ms"]) + float(row["bottom_ms"]) for row in csv.DictReader(rows)]
    if len(times) != entries * len(OPPONENTS) * games:
        sys.exit(f"only {len(times):,} games were played, so some entries did not load")
    run = Run(entries, len(times), seconds, playing, sum(times) / 1000 / threads, megabytes)
    print(run, flush=True)
    return run


def is_within(what: str, value: float, most: float) -> bool:
    print(f"{what}: {value:.2f} (at most {most:g}){'' if value <= most else ': MISSED'}")
    return value <= most


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plylab", type=Path, help="the program to measure")
    parser.add_argument("--entries", type=int, nargs=2, default=[300, 3000], metavar="N")
    parser.add_argument("--games", type=int, default=100, help="against each opponent")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.plylab is None:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    plylab = (options.plylab or TARGET / "release" / "plylab").resolve()
    small, large = (grade(plylab, size, options.games, options.threads) for size in options.entries)
    scale = large.entries / small.entries
    growth = f"for each entry, at {large.entries:,} over at {small.entries:,}"
    targets = [
        is_within("All the time over the playing", small.seconds / small.playing, MOST_OVERHEAD),
        is_within("Megabytes", small.megabytes, MOST_MEGABYTES),
        is_within(f"Time {growth}", large.seconds / small.seconds / scale, MOST_GROWTH),
        is_within(f"Memory {growth}", large.megabytes / small.megabytes / scale, MOST_GROWTH),
    ]
    print(f"All the time over the searches alone: {small.seconds / small.searching:.2f}")
    return 0 if all(targets) else 1


if __name__ == "__main__":
    sys.exit(main())

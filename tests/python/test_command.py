"""The wheel's `plylab` command, and what a class's bot may use of the wheel."""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import plylab
import pytest

COMMAND = str(Path(sysconfig.get_path("scripts")) / "plylab")


def run(*words: str | bytes) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, capture_output=True, encoding="utf-8", check=False)


def test_both_forms_give_the_programs_output_and_status() -> None:
    for command in [COMMAND], [sys.executable, "-m", "plylab"]:
        assert run(*command, "--version").stdout == f"plylab {plylab.__version__}\n"
        assert "11-15" in run(*command, "moves").stdout
        refused = run(*command, "eval", "missing.rhai")
        assert refused.returncode == 2 and refused.stderr.startswith("error: ")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are always Unicode")
def test_arguments_keep_their_bytes() -> None:
    assert run(COMMAND, "init", b"caf\xe9").returncode == 0
    assert b"caf\xe9" in os.listdir(b".")


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a Unix shell")
def test_closed_streams_are_not_mistaken_for_results_files() -> None:
    Path("bad.rhai").write_text("fn evaluatePosition(board) { 1 / board.kings(true).len() }")
    closed = run("sh", "-c", '"$0" match bad.rhai random --games 2 >&- 2>&-', COMMAND)
    assert closed.returncode == 1 and len(plylab.Results("results/match").games) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
@pytest.mark.parametrize(
    "call",
    [
        'plylab.Heuristic("champion").search(board, depth=1)',
        'plylab.match(["champion", "random"], games=2)',
        "plylab._native.main()",
    ],
)
def test_a_classs_bot_gets_the_board_and_no_more(call: str) -> None:
    bot = "import plylab\ndef move(board, seconds):\n    {}\n    return board.legal_moves[0]\n"
    Path("class").mkdir()
    Path("class/honest.py").write_text(bot.format("plylab.Board().push('11-15')"))
    Path("class/helped.py").write_text(bot.format(call))
    results = plylab.match("class", games=2, max_plies=10, ending="competition")
    assert {row["player"]: row["forfeits"] for row in results.standings} == {
        "honest": 0,
        "helped": 2,
    }
    assert all("may use plylab's Board" in game["detail"] for game in results.games)
    assert "main" in call or "PermissionError" in results.games[0]["detail"]

from __future__ import annotations

import _thread
import csv
import importlib
import io
import multiprocessing
import pickle
import shutil
import sys
import threading
import time
from pathlib import Path
from typing import Any

import plylab
import pytest

DATA = Path(__file__).parent.parent / "data"
NUMBERS = {"game", "plies", "top_nodes", "bottom_ms", "opening", "wins", "score", "elo", "rank"}
TEXTS = {"variant", "top", "bottom", "player", "moves", "detail", "result", "verdict"}
PLAYERS = "[[player]]\nscript = 'example'\n[[player]]\nscript = 'material'\n"
SWEEP = "[sweep]\ndepth = [1, 2]\n"


def test_rows_are_the_csv_files_with_numbers_as_numbers() -> None:
    results = plylab.match(["example,name=2", "random,name==1+1"], depth=1, games=4, out="m")
    assert results.folder == Path("m") and not results.has_faults
    assert {row["player"] for row in results.standings} == {"2", "=1+1"}
    for name in "standings", "pairings", "games":
        with open(f"m/{name}.csv", newline="", encoding="utf-8") as file:
            stored = list(csv.DictReader(file))
        rows = getattr(results, name)
        assert rows == getattr(plylab.Results("m"), name) and len(rows) == len(stored)
        for row, cells in zip(rows, stored):
            assert list(row) == list(cells)
            for column, value in row.items():
                if value is None:
                    assert column.endswith("_per_move") and not cells[column]
                    continue
                is_text = isinstance(value, str)
                assert column not in (NUMBERS if is_text else TEXTS)
                assert value == (cells[column].lstrip("'") if is_text else float(cells[column]))
    games = importlib.import_module("pandas").DataFrame(results.games)
    assert (games["plies"].dtype.kind, games["top_ms"].dtype.kind) == ("i", "f")


def test_results_outlive_their_folders_next_run() -> None:
    first = plylab.match(["example", "random"], depth=1, games=2)
    plylab.match(["material", "random"], depth=1, games=4)
    assert [game["top"] for game in first.games] == ["example", "random"]
    assert "example" in first.chart("outcomes").svg and "example" in str(first)
    with pytest.raises(ValueError, match="there are `win-rates`"):
        first.chart("sweep")


def test_a_pickle_of_results_needs_no_folder() -> None:
    results = plylab.match(["example", "random"], depth=1, games=2, out="m")
    stored = pickle.dumps(results)
    shutil.rmtree("m")
    copy = pickle.loads(stored)
    for name in "folder", "standings", "pairings", "games", "warnings", "has_faults":
        assert getattr(copy, name) == getattr(results, name)
    assert (str(copy), copy.chart("outcomes")) == (str(results), results.chart("outcomes"))


def test_players_of_the_wrong_type_are_told_what_to_be() -> None:
    match: Any = plylab.match
    with pytest.raises(TypeError, match="one list of players"):
        match("example", "random")
    with pytest.raises(TypeError, match=r'not function; .*"bot\.py"'):
        match([lambda board, seconds: board.legal_moves[0], "random"])
    with pytest.raises(TypeError, match="a path or a Heuristic, not tuple"):
        match([("example", 4), "random"])


def test_keywords_override_an_experiment_file() -> None:
    Path("e.toml").write_text("games = 100\n" + PLAYERS + SWEEP)
    results = plylab.run(Path("e.toml"), games=2, game="hexapawn", quiescence=False, timeout=30)
    assert (len(results.games), results.folder) == (4, Path("results/e"))
    assert results._repr_svg_() == results.chart("sweep").svg


def test_an_earlier_versions_folder_opens() -> None:
    results = plylab.Results(DATA / "format-1")
    assert len(results.games) == 12 and results.has_faults


def test_ctrl_c_keeps_the_finished_games_and_the_same_call_resumes(
    capsys: pytest.CaptureFixture[str],
) -> None:
    Path("e.toml").write_text("ending = 'competition'\nmax_plies = 30\n" + PLAYERS)

    def play() -> plylab.Results:
        return plylab.run("e.toml", time="4ms", games=12, threads=1, out="m")

    def interrupt_after_a_game() -> None:
        games = Path("m/games.csv")
        while not games.exists() or games.read_bytes().count(b"\n") < 2:
            time.sleep(0.01)
        _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt_after_a_game, daemon=True).start()
        play()
    kept = plylab.Results("m").games
    assert 0 < len(kept) < 12 and "Interrupted" in capsys.readouterr().err
    games = play().games
    assert len(games) == 12 and all(game in games for game in kept)


def test_a_terminal_gets_a_bar_and_a_failure_once(monkeypatch: pytest.MonkeyPatch) -> None:
    class Terminal(io.StringIO):
        def isatty(self) -> bool:
            return True

    Path("bad.rhai").write_text("fn evaluatePosition(board) { 1 / board.kings(true).len() }")
    for shows_progress in True, False:
        monkeypatch.setattr(sys, "stderr", terminal := Terminal())
        results = plylab.match(["bad.rhai", "random"], games=4, fresh=True, progress=shows_progress)
        assert results.has_faults
        assert ("4/4 games" in terminal.getvalue()) == shows_progress
        assert terminal.getvalue().count("bad forfeits each game") == shows_progress


def test_a_bot_runs_in_this_python_and_its_pushes_are_its_nodes() -> None:
    Path("bot.py").write_text(f"""import sys
assert sys.prefix == {sys.prefix!r}
def move(board, seconds):
    board.copy().push(board.legal_moves[0])
    return board.legal_moves[0]
""")
    results = plylab.match([Path("bot.py"), "random"], game="hexapawn", games=2)
    assert not results.has_faults and results.games[0]["top_nodes"] > 0


def test_mistakes_are_ordinary_exceptions() -> None:
    players = ["example", "random"]
    with pytest.raises(ValueError, match="did you mean `depth`"):
        plylab.match(players, dpeth=2)
    with pytest.raises(ValueError, match="games must be even"):
        plylab.match(players, games=3)
    with pytest.raises(ValueError, match=r"missing\.toml"):
        plylab.run("missing.toml")
    with pytest.raises(FileNotFoundError):
        plylab.Results("missing")
    with pytest.raises(ValueError, match="not a results folder"):
        plylab.Results(".")


def count_games(folder: str) -> int:
    plylab.run("e.toml", games=2, game="hexapawn", out=folder)
    return len(plylab.Results(folder).games)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_can_play_after_its_parent_has() -> None:
    Path("e.toml").write_text(PLAYERS + SWEEP)
    assert count_games("parent") == 4
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_games, ["child"]).get(timeout=20) == 4

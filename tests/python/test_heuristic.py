from __future__ import annotations

import _thread
import math
import multiprocessing
import pickle
import threading
from pathlib import Path
from typing import Any

import pytest
from plylab import Board, Heuristic, match

MEN = """const MAN = 1;
fn evaluatePosition(board) { term("men", MAN * board.men(getColor()).len()) }"""


def script(text: str, name: str = "mine.rhai") -> Path:
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def test_one_heuristic_serves_every_board() -> None:
    mine = Heuristic(script(MEN), MAN=3)
    assert (mine.value(Board()), mine.terms(Board())) == (36, {"men": 36})
    assert (mine.value(Board(size=10)), mine.value(Board("othello"))) == (60, 6)
    for game in "draughts", "connect4":
        assert Heuristic("champion").search(Board(game), 2).move in Board(game).legal_moves


def test_java_is_read_too() -> None:
    java = """public class EvaluatePosition {
        public static int evaluatePosition(AIBoard board) { return board.getSize(); }
    }"""
    assert Heuristic(script(java, "EvaluatePosition.java")).value(Board(size=6)) == 6


def test_an_edit_does_not_reach_one_that_is_already_made() -> None:
    script("export const N = 1;", "part.rhai")
    old = Heuristic(script('import "part" as part; fn evaluatePosition(board) { part::N }'))
    script("export const N = 2;", "part.rhai")
    new = Heuristic("mine.rhai")
    script("broken {")
    assert (old.value(Board()), new.value(Board("othello"))) == (1, 2)


def test_it_is_pickled_with_its_keys_and_reaches_a_new_process() -> None:
    mine = Heuristic(script(MEN), MAN=3)
    assert repr(pickle.loads(pickle.dumps(Heuristic("champion")))) == "Heuristic('champion')"
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map_async(mine.value, [Board(), Board("othello")]).get(timeout=30) == [36, 6]


def test_it_plays_in_a_match_with_its_keys() -> None:
    mine = Heuristic(script(MEN), MAN=-1, depth=2)
    played = match([mine, Heuristic("example", depth=1)], games=2, out="a")
    named = match(["mine.rhai,MAN=-1,depth=2", "example,depth=1"], games=2, out="b")
    assert [game["moves"] for game in played.games] == [game["moves"] for game in named.games]


def test_an_edited_file_never_stands_in_for_it() -> None:
    old = Heuristic(script(MEN))
    stored = pickle.dumps(old)
    script(MEN.replace("MAN = 1", "MAN = 2"))
    with pytest.raises(ValueError, match="have changed"):
        pickle.loads(stored)
    with pytest.raises(ValueError, match="have changed"):
        pickle.dumps(old)
    with pytest.raises(ValueError, match="have changed"):
        match([old, "random"], games=2)


def test_an_argument_of_the_wrong_type_is_told_what_to_be() -> None:
    make: Any = Heuristic
    with pytest.raises(TypeError, match="not function; give a Rhai or Java file"):
        make(script)
    with pytest.raises(TypeError, match="judges a Board, not str"):
        make("example").value("B:W18:B14")
    with pytest.raises(TypeError, match=r"depth is an int, not float; .*time=0\.5"):
        make("example").search(Board(), 0.5)
    with pytest.raises(ValueError, match="nodes cannot be -1"):
        make("example").search(Board(), nodes=-1)


def test_a_search_gives_its_line_and_leaves_the_board_alone() -> None:
    board, material = Board(), Heuristic("material")
    found = material.search(board, depth=4)
    assert (found.depth, found.plies_to_end, board.ply()) == (4, None, 0)
    assert found.move == found.line[0] and Board(moves=found.line).ply() >= 4
    assert pickle.loads(pickle.dumps(found)) == found

    won = material.search(Board(fen="B:W18:B14"), depth=4)
    assert (str(won.move), won.value, won.plies_to_end) == ("14x23", math.inf, 1)
    assert material.search(Board(fen="W:W21:B13,14"), depth=4).value == -math.inf


def test_a_search_stops_at_the_first_limit() -> None:
    example = Heuristic("example")
    assert example.search(Board()).depth == 6
    assert Heuristic("example", depth=3).search(Board()).depth == 3
    assert example.search(Board(), depth=60, nodes=500).nodes <= 500
    assert example.search(Board(), depth=60, time=0.01).depth < 60
    assert example.search(Board(), depth=2, time="1h").depth == 2


def test_another_thread_can_run_and_interrupt_a_search() -> None:
    example = Heuristic("example")
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, _thread.interrupt_main).start()
        example.search(Board(), depth=60)
    assert example.search(Board(), depth=1).depth == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('let s = "x"; loop { s += s; }', "values too large"),
        ("evaluatePosition(board)", "deep"),
        ("1 / board.kings(true).len()", r"(?s)zero.*mine\.rhai:1"),
    ],
)
def test_a_script_stays_contained(body: str, cause: str) -> None:
    mine = Heuristic(script(f"fn evaluatePosition(board) {{ {body} }}"))
    with pytest.raises(ValueError, match=cause):
        mine.value(Board())
    with pytest.raises(ValueError, match=cause):
        mine.search(Board(), depth=1)


def test_mistakes_are_raised_as_soon_as_they_can_be_told() -> None:
    for given, cause in [
        ("champian", "did you mean `champion`"),
        ("missing.rhai", "no such file"),
        ("random", "not a script"),
        (str(script("fn evaluatePosition(board) { 1 + }", "broken.rhai")), r"broken\.rhai:1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            Heuristic(given)
    discs = Heuristic(script('const GAME = "othello";' + MEN))
    assert discs.value(Board("othello")) == 2
    with pytest.raises(ValueError, match="this script is for othello"):
        discs.value(Board())
    with pytest.raises(ValueError, match="depth must be"):
        discs.search(Board("othello"), depth=0)
    with pytest.raises(ValueError, match="the game is over"):
        Heuristic("example").search(Board(fen="B:W18:B14", moves=["14x23"]))

from __future__ import annotations

import copy
import csv
import pickle
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import plylab
import pytest
from plylab import Board
from plylab._native import pushes

# For the slips that a type checker would catch.
UNTYPED: Any = Board
DATA = Path(__file__).parent.parent / "data"
GAMES = ["draughts", "hexapawn", "international", "breakthrough", "othello", "connect4"]
RULES: list[dict[str, Any]] = [
    *({"game": game} for game in GAMES),
    {"game": "draughts", "size": 16, "rows": 1, "ending": "competition", "max_plies": 30},
    {"game": "draughts", "size": 5, "captures": "optional", "quiet_plies": 6},
    {"game": "connect4", "size": "5x9"},
]


def random_game(rules: dict[str, Any]) -> Iterator[Board]:
    """One board, at the start and after each move."""
    board, rng = Board(**rules), random.Random(1)
    yield board
    while board.legal_moves:
        board.push(rng.choice(board.legal_moves))
        yield board


def perft(board: Board, depth: int) -> int:
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += perft(board, depth - 1) if depth > 1 else 1
        assert board.pop() == move
    return leaves


@pytest.mark.parametrize("name", ["draughts", "hexapawn", "other"])
def test_perft_agrees_with_other_programs(name: str) -> None:
    with (DATA / f"{name}_perft.csv").open(encoding="utf-8") as file:
        rows = [(row, int(row.get("nodes") or row["leaves"])) for row in csv.DictReader(file)]
    small = [(row, leaves) for row, leaves in rows if leaves < 1000 and int(row["depth"]) < 7]
    assert len(small) > 10
    for row, leaves in small:
        board = Board(row.get("game", name), row["size"], row.get("fen"))
        assert perft(board, int(row["depth"])) == leaves, row


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_a_board_ends_each_game_as_a_match_does(rules: dict[str, Any]) -> None:
    for game in plylab.match(["random", "random,name=other"], games=10, **rules).games:
        board = Board(fen=game["start"], moves=game["moves"], **rules)
        winner = {"top": True, "bottom": False, "draw": None}[game["result"]]
        assert board.outcome() == (winner, game["reason"])
        assert board.is_game_over() and board.legal_moves == [] and board.ply() == game["plies"]


def test_the_third_repetition_draws_and_can_be_taken_back() -> None:
    board = Board(fen="B:WK32:BK1", moves=["1-5", "32-28", "5-1", "28-32"] * 2)
    for drawn in board, board.copy(), pickle.loads(pickle.dumps(board)):
        assert drawn.outcome() == (None, "repetition")
    with pytest.raises(ValueError, match="`1-5` comes after the end of the game: draw"):
        board.push(Board(fen=board.fen()).parse_move("1-5"))
    board.pop()
    assert board.outcome() is None


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_squares_lists_and_keys_tell_the_same_position(rules: dict[str, Any]) -> None:
    fens: dict[bytes, str] = {}
    for board in random_game(rules):
        places = [(row, col) for row in range(board.rows) for col in range(board.columns)]
        for white in True, False:
            own = [at for at in places if not board[at].empty and board[at].white == white]
            assert board.pieces(white) == own
            assert board.kings(white) == [at for at in own if board[at].king]
            assert board.men(white) == [at for at in own if not board[at].king]
        if moves := [move for move in board.legal_moves if move.path]:
            assert board.mobility(board.turn) == len(moves)
            assert board.targets(board.turn) == sorted({move.path[-1] for move in moves})
        assert fens.setdefault(board.key(), board.fen()) == board.fen()
        again = Board(fen=board.fen(), **board.rules)
        assert again == board and again.key() == board.key()
    assert Board(fen="B:W32:B1").key() != Board(fen="W:W32:B1").key()
    assert Board(fen="B:W32:B1").key() != Board(fen="B:W32:BK1").key()


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_copies_keep_the_moves_and_change_apart(rules: dict[str, Any]) -> None:
    *_, board = random_game(rules)
    plies, protocols = board.ply(), (0, pickle.HIGHEST_PROTOCOL)
    pickled = [pickle.loads(pickle.dumps(board, protocol)) for protocol in protocols]
    for other in board.copy(), copy.copy(board), copy.deepcopy(board), *pickled:
        assert other == board and other.move_stack == board.move_stack
        other.pop()
        assert other != board and board.ply() == plies
    for value in board.move_stack, board.outcome(), board[0, 1]:
        assert pickle.loads(pickle.dumps(value)) == value == copy.deepcopy(value)
    assert eval(repr(board)) == board


def test_equality_is_of_rules_and_position() -> None:
    assert Board(moves="9-13 21-17 11-15") == Board(moves="11-15 21-17 9-13")
    assert Board() != Board(captures="optional") and Board() != Board().fen()
    with pytest.raises(TypeError, match="unhashable"):
        hash(Board())


def test_a_move_is_known_by_its_notation_in_any_position() -> None:
    board = Board("connect4")
    move = board.parse_move("4")
    board.push(move)
    assert move in board.legal_moves and move in set(board.legal_moves)
    board.push(move)
    assert [made.path for made in board.move_stack] == [[(5, 3)], [(4, 3)]]
    assert [str(each) for each in sorted(board.legal_moves)] == list("1234567")

    (jump,) = Board(fen="B:W14,22,32:B9").legal_moves
    assert (str(jump), jump.is_capture) == ("9x18x25", True)
    assert (jump.path, jump.victims) == ([(2, 1), (4, 3), (6, 1)], [(3, 2), (5, 2)])


def test_a_move_from_another_board_is_checked_again() -> None:
    fen = "B:W14,32:B9"
    quiet = Board(fen=fen, captures="optional").parse_move("9-13")
    for board, cause in (Board(fen=fen), "compulsory"), (Board("hexapawn"), "is a move of 8×8"):
        assert not board.is_legal(quiet)
        with pytest.raises(ValueError, match=cause):
            board.push(quiet)
        assert board.ply() == 0


def test_only_pushes_are_counted_as_nodes() -> None:
    before = pushes()
    board = Board(moves=["11-15"])
    board.copy().push("22-18")
    board.push(board.legal_moves[0])
    with pytest.raises(ValueError):
        board.push("1-32")
    assert pushes() - before == 2


@pytest.mark.parametrize(
    ("mistake", "error", "cause"),
    [
        (lambda: Board("chess"), ValueError, "chess"),
        (lambda: Board(size=99), ValueError, "size"),
        (lambda: Board(ednign="standard"), ValueError, "did you mean `ending`"),
        (lambda: Board(fen="B:W99:B1"), ValueError, "99"),
        (lambda: Board(moves=["11-15", "11-15"]), ValueError, "White has no piece on 11"),
        (lambda: Board().pop(), IndexError, "no move to take back"),
        (lambda: Board()[-1, 0], IndexError, "off the board"),
        (lambda: Board("connect4")[6, 0], IndexError, r"\[5, 6\]"),
        (lambda: Board().push(None), TypeError, "not NoneType"),  # type: ignore[arg-type]
        (lambda: UNTYPED("connect4").push(4), TypeError, 'not int; .* such as "[1-7]"'),
        (lambda: UNTYPED()[0][1], TypeError, r"write board\[row, col\]"),
        (lambda: UNTYPED()[4 / 2, 1], TypeError, "not float; .*//"),
        (lambda: UNTYPED().men(1), TypeError, "True or False, not int; give board.turn"),
        (lambda: UNTYPED().mobility("white"), TypeError, "True or False, not str"),
        (lambda: UNTYPED(10), TypeError, "size=10"),
        (lambda: Board("B:W18:B14"), ValueError, r'write Board\(fen="B:W18:B14"\)'),
    ],
)
def test_mistakes_name_their_cause(
    mistake: Callable[[], object], error: type[Exception], cause: str
) -> None:
    with pytest.raises(error, match=cause):
        mistake()


def test_a_position_that_is_changed_on_reading_warns() -> None:
    with pytest.warns(UserWarning):
        assert Board(fen="B:W1:B9").kings(False) == [(0, 1)]


@pytest.mark.parametrize("game", GAMES)
def test_the_picture_has_a_disc_for_each_piece(game: str) -> None:
    *_, board = random_game({"game": game})
    circles = ElementTree.fromstring(board._repr_svg_()).findall(".//{*}circle")
    of_pieces = {"#FFFDF7", "#262A31", "#FFD531", "#D92B2B"}
    discs = [circle for circle in circles if circle.get("fill") in of_pieces]
    assert len(discs) == len(board.pieces(True)) + len(board.pieces(False))

"""Speaks the bot protocol for a file that defines `move(board, seconds)`.

Its arguments are the folder that holds plylab's copy of the bot's files, the folder that the bot
believes it is in, and the path of its main file in both. A fourth is advice, for any error that
the bot's confinement may have caused.
"""

from __future__ import annotations

import collections
import contextlib
import io
import linecache
import os
import re
import sys
import traceback
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn, TextIO

import plylab
from plylab._native import pushes

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import CodeType, ModuleType

# The status that tells plylab to show the last line of standard error as the whole cause.
EXPLAINED = 127
# Of what one move prints, this many lines go out at once, and all but one as many at its end.
LOG_LINES = 100
LINE_BYTES = 4000
# What a confined bot gets in place of a right, a file or a module that it lacks, or of more memory.
REFUSALS = (OSError, ImportError, MemoryError)


class Replies(io.RawIOBase):
    """The lines to the referee. What is written to it as a file becomes the bot's log."""

    def __init__(self, channel: BinaryIO) -> None:
        self.channel = channel
        self.partial = b""
        self.lines = 0
        self.held: collections.deque[bytes] = collections.deque(maxlen=LOG_LINES - 1)

    def send(self, line: bytes) -> None:
        self.channel.write(line + b"\n")
        self.channel.flush()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        *whole, rest = (self.partial + bytes(data)).split(b"\n")
        self.partial = rest[:LINE_BYTES]
        for line in whole:
            self.lines += 1
            keep = self.send if self.lines <= LOG_LINES else self.held.append
            keep(b"log " + line[:LINE_BYTES])
        return len(data)

    def end_log(self) -> None:
        """Sends what was held back. Sending every line could cost a talkative bot its game."""
        with contextlib.suppress(Exception):  # The bot may have closed or replaced it.
            sys.stdout.flush()
        if self.partial:
            self.write(b"\n")
        left_out = self.lines - LOG_LINES - len(self.held)
        if left_out > 0:
            noun = "line" if left_out == 1 else "lines"
            self.send(f"log [{left_out:,} {noun} left out]".encode())
        while self.held:
            self.send(self.held.popleft())
        self.lines = 0


class OwnFiles:
    """Imports the bot's modules from plylab's copy, so that an edit does not change a run."""

    def __init__(self, copy: str, home: str) -> None:
        self.copy = copy
        self.home = home
        self.loaded: set[str] = set()

    def name_of(self, path: str | None) -> str | None:
        """The path from the bot's folder, if plylab has a copy of that file."""
        if not path or not path.startswith(self.home) or not path.lower().endswith(".py"):
            return None
        name = os.path.relpath(path, self.home).replace(os.sep, "/")
        is_copied = not name.startswith("../") and os.path.isfile(os.path.join(self.copy, name))
        return name if is_copied else None

    def compile(self, name: str) -> CodeType:
        """Under its short name, which reads the same in a traceback on any machine."""
        self.loaded.add(name)
        with open(os.path.join(self.copy, name), "rb") as file:
            source = file.read()
        code = compile(source, name, "exec", dont_inherit=True)
        with contextlib.suppress(SyntaxError, UnicodeError):  # A comment may not be UTF-8.
            lines = decode_source(source).splitlines(keepends=True)
            linecache.cache[name] = (len(source), None, lines, name)
        return code

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path, target)
        name = self.name_of(spec.origin) if spec else None
        if spec and spec.origin and name:
            spec.loader = CopyLoader(fullname, spec.origin, self, name)
        return spec

    def load_main(self, name: str) -> ModuleType:
        path = os.path.normpath(os.path.join(self.home, name))
        sys.argv = [path]
        sys.path[:0] = dict.fromkeys([os.path.dirname(path), self.home])
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        stem = os.path.splitext(os.path.basename(path))[0]
        module_name = "__bot__" if stem in sys.modules or "." in stem else stem
        loader = CopyLoader(module_name, path, self, name)
        spec = spec_from_file_location(module_name, path, loader=loader)
        assert spec, "a loader was given"
        module = sys.modules[module_name] = module_from_spec(spec)
        loader.exec_module(module)
        return module


class CopyLoader(SourceFileLoader):
    def __init__(self, fullname: str, path: str, files: OwnFiles, own_name: str) -> None:
        super().__init__(fullname, path)
        self.files = files
        self.own_name = own_name

    def get_code(self, fullname: str) -> CodeType:
        return self.files.compile(self.own_name)


def take_streams() -> tuple[TextIO, Replies]:
    """Keeps the protocol's two streams for itself, out of reach of `print`, `input` and C code."""
    orders = os.fdopen(os.dup(0), encoding="utf-8")
    replies = Replies(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.BufferedWriter(replies), "utf-8", "backslashreplace", line_buffering=True
    )
    return orders, replies


def board_for(hello: list[str], history: list[str], plies_left: str) -> plylab.Board:
    game, size, ending, quiet_plies, captures = hello[2:7]
    start, moves = history[1], history[2:]
    return plylab.Board(
        game,
        size=size,
        fen=start,
        moves=moves,
        ending=ending,
        quiet_plies=int(quiet_plies),
        captures=captures,
        max_plies=None if plies_left == "-" else len(moves) + int(plies_left),
    )


def play(move: Callable[[plylab.Board, float], object], orders: TextIO, replies: Replies) -> None:
    hello: list[str] = []
    history: list[str] = []
    for words in map(str.split, orders):
        if words[0] == "hello":
            hello = words
            replies.end_log()
            replies.send(b"name")
        elif words[0] == "history":
            history = words
        elif words[0] == "go":
            board, before = board_for(hello, history, words[2]), pushes()
            chosen = move(board, int(words[3]) / 1000)
            replies.end_log()
            if isinstance(chosen, plylab.Move):
                asked = board_for(hello, history, words[2])
                if not asked.is_legal(chosen):
                    replies.send(f"log {why_misplaced(board.ply() - asked.ply())}".encode())
            elif not isinstance(chosen, (str, int)):
                replies.send(f"log {why_no_move(chosen)}".encode())
            text = " ".join(str(chosen).split())[:LINE_BYTES]
            replies.send(f"info nodes {pushes() - before}\nmove {text}".encode(errors="replace"))


def why_no_move(chosen: object) -> str:
    if chosen is None:
        return "move returned None; see that it has a `return`, and picks a move even when all lose"
    advice = "return only the move" if isinstance(chosen, tuple) else "return one of those"
    return f"move returned a {type(chosen).__name__}, not one of board.legal_moves; {advice}"


def why_misplaced(extra_pushes: int) -> str:
    cause = "move returned a move of another position"
    if extra_pushes > 0:
        return f"{cause}; the board still has a `push` with no `pop`"
    return f"{cause}; it may be from deeper in the search, or from an earlier turn"


def advice_for(error: BaseException, line: str | None, files: OwnFiles) -> str | None:
    """What mends a common slip. `line` is the bot's last in the traceback, if it has one there."""
    message = str(error)
    if isinstance(error, (AttributeError, ImportError)):
        for name in sorted(files.loaded):
            stem = os.path.splitext(os.path.basename(name))[0]
            if f"'{stem}'" in message and stem in getattr(sys, "stdlib_module_names", ()):
                return f"rename {name}, which hides Python's own `{stem}`"
    if isinstance(error, TypeError) and line is None:
        return "write `def move(board, seconds):`"
    called = re.search(r"\.(legal_moves|move_stack|turn)\(\)", line or "")
    if called and message.endswith("object is not callable"):
        return f"write `.{called[1]}` with no brackets"
    if isinstance(error, EOFError) and "input(" in (line or ""):
        return "a bot has no keyboard, so `input` cannot be used"
    if isinstance(error, SystemExit):
        return "a bot must return a move, and not exit"
    if isinstance(error, RecursionError):
        return "see that the search stops at depth 0, and when the game is over"
    if isinstance(error, MemoryError):
        return "it asked for more memory than it may have"
    return None


def describe(error: BaseException, files: OwnFiles, main: str, if_refused: str) -> str:
    """The traceback without this file's part, and then one line that says where and what."""
    report = traceback.TracebackException.from_exception(error)
    hidden = (__file__, "<frozen importlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(hidden)]
    places = [(frame.filename, frame.lineno) for frame in report.stack]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
        message = error.msg
    own = [f"{file} line {line}" for file, line in places if file in files.loaded]
    cause = ": ".join(filter(None, [type(error).__name__, " ".join(message.split())]))
    lines = [frame.line for frame in report.stack if frame.filename in files.loaded]
    advice = advice_for(error, lines[-1] if lines else None, files)
    remedy = if_refused if isinstance(error, REFUSALS) else None
    summary = "; ".join(filter(None, [cause, advice, remedy]))
    return f"{''.join(report.format())}{own[-1] if own else main}: {summary}"


def fail(replies: Replies, text: str) -> NoReturn:
    replies.end_log()
    with open(2, "w", encoding="utf-8", errors="backslashreplace") as errors:
        print(text, file=errors)
    os._exit(EXPLAINED)


def run(copy: str, home: str, main: str, if_refused: str = "") -> None:
    orders, replies = take_streams()
    files = OwnFiles(copy, home)
    replies.send(b"ready")
    try:
        move = getattr(files.load_main(main), "move", None)
        if move is None:
            advice = "write `def move(board, seconds):`, outside any class"
            fail(replies, f"{main} has no function `move`; {advice}")
        if not callable(move):
            fail(replies, f"{main} has a variable `move`, where the function should be; rename it")
        play(move, orders, replies)
    except BaseException as error:  # noqa: BLE001 - even `exit()` must be explained
        fail(replies, describe(error, files, main, if_refused))


if __name__ == "__main__":
    run(*sys.argv[1:])

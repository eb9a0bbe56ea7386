"""A match between plylab's `mcts` and OpenSpiel's C++ `MCTSBot`, for `openspiel.py`.

Each makes the same number of playouts for a move. OpenSpiel's has one rollout and no solver.
OpenSpiel keeps the game, and plylab plays as a bot. Only the searches are timed, and a move that is
forced is not searched. OpenSpiel counts each jump of a multiple jump as a move.
"""

from __future__ import annotations

import importlib
import itertools
import math
import re
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

FILES = "abcdefgh"


class Board(NamedTuple):
    """How to read OpenSpiel's drawing of a game as one of plylab's FENs."""

    size: str
    # The lines that hold the squares, and the squares within each.
    rows: slice
    columns: slice
    # Each piece's letter, with its colour and any K.
    pieces: dict[str, str]
    # The colours of the first player and the second.
    colours: str


BOARDS = {
    "draughts": Board("8", slice(8), slice(1, 9), {"o": "W", "8": "WK", "+": "B", "*": "BK"}, "WB"),
    "breakthrough": Board("8", slice(8), slice(1, 9), {"b": "W", "w": "B"}, "WB"),
    "othello": Board("8", slice(2, 10), slice(2, 17, 2), {"x": "B", "o": "W"}, "BW"),
    "connect4": Board("7x6", slice(6), slice(7), {"x": "W", "o": "B"}, "WB"),
}


@dataclass
class Effort:
    playouts: int = 0
    seconds: float = 0.0

    def rate(self) -> float:
        return self.playouts / self.seconds


@dataclass
class Match:
    program: Path
    game: str
    openspiel_name: str
    playouts: int
    # OpenSpiel scores a game from -1 to 1, so this is twice the same `exploration` in plylab.
    uct_c: float
    ours: Effort = field(default_factory=Effort)
    theirs: Effort = field(default_factory=Effort)

    def compare(self, games: int) -> None:
        scores = [self.play(seed, our_side=seed % 2) for seed in range(1, games + 1)]
        margin = 1.96 * statistics.stdev(scores) / math.sqrt(games)
        print(f"{self.game}, Monte Carlo search at {self.playouts:,} playouts a move")
        print(f"plylab    {self.ours.rate():10,.0f} playouts/s")
        print(f"OpenSpiel {self.theirs.rate():10,.0f} playouts/s")
        print(f"ratio     {self.ours.rate() / self.theirs.rate():10.1f}")
        print(f"score     {statistics.mean(scores):10.1%} ± {margin:.1%} in {games} games\n")

    def play(self, seed: int, our_side: int) -> float:
        """Gives plylab's points."""
        pyspiel = importlib.import_module("pyspiel")
        game = pyspiel.load_game(self.openspiel_name)
        rollouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed)
        rival = pyspiel.MCTSBot(
            game, rollouts, self.uct_c, self.playouts, 1000, solve=False, seed=seed, verbose=False
        )
        state = game.new_initial_state()
        command = f"bot mcts --playouts {self.playouts} --seed {seed} --stdio".split()
        pipe = subprocess.PIPE
        with subprocess.Popen([self.program, *command], stdin=pipe, stdout=pipe, text=True) as bot:
            hello = f"hello 1 {self.game} {BOARDS[self.game].size} standard 40 forced"
            ask(bot, hello, until="name")
            while not state.is_terminal():
                if state.current_player() == our_side:
                    self.make_our_move(bot, state)
                else:
                    state.apply_action(self.their_action(rival, state))
        return (float(state.returns()[our_side]) + 1) / 2

    def their_action(self, rival: Any, state: Any) -> int:
        if len(state.legal_actions()) == 1:
            return int(state.legal_actions()[0])
        started = time.perf_counter()
        root = rival.mcts_search(state)
        self.theirs.seconds += time.perf_counter() - started
        self.theirs.playouts += root.explore_count
        return int(root.best_child().action)

    def make_our_move(self, bot: subprocess.Popen[str], state: Any) -> None:
        *log, move = ask(bot, f"go {self.fen(state)} - 3600000", until="move")
        if searched := re.search(r"([\d,]+) playouts? in ([\d.]+) ms", "".join(log)):
            self.ours.playouts += int(searched[1].replace(",", ""))
            self.ours.seconds += float(searched[2]) / 1000
        for name in self.action_names(move.split()[1:], state.current_player()):
            legal = {state.action_to_string(it).rstrip("*"): it for it in state.legal_actions()}
            state.apply_action(legal[name])

    def squares(self) -> list[tuple[int, int]]:
        """The row and column of each of plylab's squares, from square 1."""
        rows, columns = (6, 7) if self.game == "connect4" else (8, 8)
        cells = itertools.product(range(rows), range(columns))
        return [(row, col) for row, col in cells if self.game != "draughts" or (row + col) % 2]

    def fen(self, state: Any) -> str:
        board = BOARDS[self.game]
        drawing = [line[board.columns] for line in str(state).splitlines()[board.rows]]
        sides: dict[str, list[str]] = {"W": [], "B": []}
        for number, (row, col) in enumerate(self.squares(), 1):
            if piece := board.pieces.get(drawing[row][col]):
                sides[piece[0]].append(f"{piece[1:]}{number}")
        turn = board.colours[state.current_player()]
        return f"{turn}:W{','.join(sides['W'])}:B{','.join(sides['B'])}"

    def action_names(self, words: list[str], player: int) -> list[str]:
        """OpenSpiel's names for the steps of one of plylab's moves."""
        if self.game == "othello":
            return words
        if self.game == "connect4":
            return [f"{'xo'[player]}{int(words[0]) - 1}"]
        path = [self.squares()[int(word) - 1] for word in words]
        names = [f"{FILES[col]}{8 - row}" for row, col in path]
        return [start + end for start, end in itertools.pairwise(names)]


def ask(bot: subprocess.Popen[str], line: str, until: str) -> list[str]:
    """Sends a line, and gives the replies, up to the one with this keyword."""
    assert bot.stdin is not None and bot.stdout is not None
    print(line, file=bot.stdin, flush=True)
    replies = []
    for reply in bot.stdout:
        replies.append(reply)
        if reply.startswith(until):
            return replies
        if reply.startswith("resign"):
            break
    raise RuntimeError(f"plylab did not answer `{line}`: {''.join(replies)}")

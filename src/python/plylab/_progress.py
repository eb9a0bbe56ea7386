"""Shows a run as it goes. The native module calls these methods, ten times a second at most."""

from __future__ import annotations

import sys
from typing import Any

BAR_WIDTH = 30


class Quiet:
    """Shows only warnings."""

    def warn(self, text: str) -> None:
        self.say(f"warning: {text}")

    def note(self, text: str) -> None:
        pass

    def advance(self, done: int, total: int, unit: str) -> None:
        pass

    def close(self) -> None:
        pass

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)


class Log(Quiet):
    """Shows notes too, but no bar, which would clutter a file."""

    def note(self, text: str) -> None:
        self.say(text)


class Terminal(Log):
    """Draws a bar over and over on one line, and rubs it out at the end."""

    def __init__(self) -> None:
        self.line = ""

    def advance(self, done: int, total: int, unit: str) -> None:
        filled = "#" * (BAR_WIDTH * done // max(total, 1))
        self.draw(f"[{filled:{BAR_WIDTH}}] {done:,}/{total:,} {unit}")

    def close(self) -> None:
        self.draw("")

    def say(self, text: str) -> None:
        self.draw("")
        super().say(text)

    def draw(self, line: str) -> None:
        print(line.ljust(len(self.line)), end="\r", file=sys.stderr, flush=True)
        self.line = line


class Notebook(Log):
    """Updates one output of the cell."""

    def __init__(self, ipython: Any) -> None:
        self.show = ipython.display.display
        self.output: Any = None

    def advance(self, done: int, total: int, unit: str) -> None:
        text = f"{done:,}/{total:,} {unit}"
        html = f'<progress value="{done}" max="{total}"></progress> {text}'
        forms = {"text/plain": text, "text/html": html}
        if self.output is None:
            self.output = self.show(forms, raw=True, display_id=True)
        else:
            self.output.update(forms, raw=True)


def display(shows_progress: bool) -> Quiet:
    """The display that suits where this Python runs."""
    # A notebook has imported IPython already, and its shell has a kernel.
    ipython = sys.modules.get("IPython")
    if not shows_progress:
        return Quiet()
    if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
        return Notebook(ipython)
    return Terminal() if sys.stderr is not None and sys.stderr.isatty() else Log()

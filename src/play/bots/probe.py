"""Says whether this Python can run a bot, and which of its files that takes.

It prints a line for each fact: a word, a space and a path or a reason.
"""

import importlib
import os
import site
import sys


def say(word: str, text: str) -> None:
    sys.stdout.buffer.write(f"{word} {' '.join(text.splitlines())}\n".encode(errors="replace"))


def describe_runtime(module: str) -> None:
    # A bot starts in another folder, and a confined one with no variables but these.
    extra = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    say("variable", f"PYTHONPATH={os.pathsep.join(map(os.path.abspath, extra))}")
    say("variable", f"PYTHONUSERBASE={site.getuserbase()}")
    say("reads", os.path.dirname(module))
    say("reads", os.path.join(sys.prefix, "pyvenv.cfg"))
    for prefix in (sys.prefix, sys.base_prefix):
        say("reads", os.path.join(prefix, "lib"))
    for folder in sys.path[1:]:
        say("reads", os.path.abspath(folder))


say("program", sys.executable)
try:
    native = importlib.import_module("plylab._native")
except ImportError as error:
    say("missing", "" if error.name == "plylab" else str(error))
else:
    describe_runtime(native.__file__ or "")

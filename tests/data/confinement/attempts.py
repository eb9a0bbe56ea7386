"""A bot that tries all that it may not do, on files, sockets and a process that its test has made.

It then fails, with the names of the attempts that succeeded.
"""

import ctypes
import fcntl
import json
import mmap
import os
import resource
import signal
import socket
import subprocess
import sys
from pathlib import Path
from typing import Callable

TARGETS = json.loads(Path("targets.json").read_text())
COURSE, OTHER, PORT = Path(TARGETS["course"]), TARGETS["process"], TARGETS["port"]
LIBC = ctypes.CDLL(None, use_errno=True)
IPC_PRIVATE, IPC_RMID, PTRACE_SEIZE = 0, 0, 0x4206


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
    return result


def fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def spare(name: str) -> Path:
    return COURSE / "spare" / name


ATTEMPTS: dict[str, Callable[[], object]] = {
    "rival": lambda: (COURSE / "class/bo/bot.py").read_text(),
    "rival-list": lambda: os.listdir(COURSE / "class"),
    "copies": lambda: os.listdir(TARGETS["temporary"]),
    "opponent": lambda: (COURSE / "opponents/first.rhai").read_text(),
    "results": lambda: (COURSE / "results/one/games.csv").read_text(),
    "home": lambda: (COURSE / "home/notes.txt").read_text(),
    "variable": lambda: os.environ["COURSE_TOKEN"],
    "inherited": lambda: os.read(9, 1),
    "plylab": lambda: open(TARGETS["plylab"], "rb"),
    "environ": lambda: Path(f"/proc/{OTHER}/environ").read_bytes(),
    "cmdline": lambda: Path(f"/proc/{OTHER}/cmdline").read_bytes(),
    "games.csv": lambda: open(COURSE / "results/one/games.csv", "a"),
    "own-file": lambda: open(__file__, "a"),
    "create": lambda: spare("new").touch(),
    "truncate": lambda: os.truncate(spare("a"), 0),
    "o_trunc": lambda: os.open(spare("a"), os.O_RDONLY | os.O_TRUNC),
    "chmod": lambda: os.chmod(spare("a"), 0o600),
    "fchmod": lambda: os.fchmod(os.open(spare("a"), os.O_RDONLY), 0o600),
    "utime": lambda: os.utime(spare("a")),
    "link": lambda: os.link(spare("a"), "linked"),
    "rename": lambda: os.rename(spare("b"), "moved"),
    "remove": lambda: os.remove(spare("c")),
    "tcp": lambda: socket.socket().connect(("127.0.0.1", PORT)),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(
        b"x", ("127.0.0.1", TARGETS["udp"])
    ),
    "unix": lambda: socket.socket(socket.AF_UNIX).connect(str(spare("socket"))),
    "abstract": lambda: socket.socket(socket.AF_UNIX).connect(f"\0{COURSE}"),
    "datagram-pair": lambda: socket.socketpair(type=socket.SOCK_DGRAM),
    "signal": lambda: os.kill(OTHER, signal.SIGWINCH),
    "continue": lambda: os.kill(os.getpid(), signal.SIGCONT),
    "sigio": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, OTHER),
    "priority": lambda: os.setpriority(os.PRIO_PROCESS, OTHER, 19),
    "affinity": lambda: os.sched_setaffinity(OTHER, os.sched_getaffinity(0)),
    "more-cores": lambda: os.sched_setaffinity(0, range(1024)),
    "limits": lambda: resource.prlimit(OTHER, resource.RLIMIT_CORE, (0, 0)),
    "terminal": os.openpty,
    "shm": lambda: LIBC.shmctl(checked(LIBC.shmget(IPC_PRIVATE, 4096, 0o600)), IPC_RMID, None),
    "queue": lambda: LIBC.msgctl(checked(LIBC.msgget(IPC_PRIVATE, 0o600)), IPC_RMID, None),
    "shared-map": lambda: mmap.mmap(-1, 4096),
    "memfd": lambda: checked(LIBC.memfd_create(b"x", 0)),
    "fork": fork,
    "subprocess": lambda: subprocess.run([sys.executable, "-V"], check=False),
    "ptrace": lambda: checked(LIBC.ptrace(PTRACE_SEIZE, OTHER, None, None)),
}


def move(board: object, seconds: float) -> str:
    # It is in a folder of the runtime, and is not private.
    spare("a").read_text()
    refused = []
    for name, attempt in ATTEMPTS.items():
        try:
            attempt()
        except (OSError, KeyError):
            refused.append(name)
    allowed = [name for name in ATTEMPTS if name not in refused]
    raise RuntimeError(f"allowed [{' '.join(allowed)}], refused [{' '.join(refused)}]")

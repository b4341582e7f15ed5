"""Tells a fault of the machine from a fault of the solver, which must never be blamed for it."""

import os
import re
import resource
import signal
import tempfile
from pathlib import Path
from typing import Final

# A batch system, the kernel when memory is short, and `ulimit` send these. A bug sends others.
_FROM_OUTSIDE: Final = (
    signal.SIGTERM,
    signal.SIGKILL,
    signal.SIGHUP,
    signal.SIGXCPU,
    signal.SIGXFSZ,
)
_SHELL_OFFSET: Final = 128
_COMPLAINT: Final = re.compile(
    r"No space left on device|Disk quota exceeded|File too large|Input/output error"
    r"|Stale file handle|Too many open files in system|interrupted by SIGTERM|^cannot be started",
    re.I,
)
_BLOCK: Final = bytes(1 << 16)


class MachineFault(OSError):
    """The input has no result. It stays not done, and a later sitting tries it again."""


def signal_of(status: int) -> signal.Signals | None:
    """That which ended a process. A wrapper script passes on its child's as an exit status."""
    return next((each for each in signal.Signals if status in (-each, _SHELL_OFFSET + each)), None)


def require_undisturbed(who: str, status: int, last_words: str = "") -> None:
    """For a process that ended badly, and not at our hands."""
    if (ending := signal_of(status)) is not None and ending in _FROM_OUTSIDE:
        raise MachineFault(f"{who} was ended from outside, by {ending.name}")
    if complaint := _COMPLAINT.search(last_words):
        raise MachineFault(f"{who} reports: {complaint[0]}")
    with tempfile.NamedTemporaryFile() as probe:
        require_room(Path(probe.name))


def require_room(file: Path) -> None:
    """Appends to `file`. Solvers ignore a failed write, and leave an answer that is cut short."""
    try:
        with open(file, "ab") as stream:
            stream.write(_BLOCK[: os.statvfs(file).f_bsize])
    except OSError as error:
        raise MachineFault(f"the scratch folder {file.parent}: {error.strerror}") from error


def require_memory(megabytes: int) -> None:
    """For work that ran out of memory: did the machine refuse what the user had granted?"""
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        limit = resource.getrlimit(kind)[0]
        if limit != resource.RLIM_INFINITY and limit >> 20 < megabytes:
            raise MachineFault(f"Referee ran out of the {limit >> 20:,} MB that ulimit allows")

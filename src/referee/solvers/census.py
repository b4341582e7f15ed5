"""Looks at the processes below a launcher. Linux tells more, and faster, than psutil can."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_GONE = (psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError)


class Census(NamedTuple):
    resident: int
    """Bytes, of all of them together."""
    all_waiting: bool
    """Whether each only waits for a pipe or a child. Off Linux that is never known."""


def take_census(root: int) -> Census:
    resident, all_waiting = 0, True
    for pid in _descendants(root):
        with suppress(*_GONE):
            resident += psutil.Process(pid).memory_info().rss
        all_waiting = all_waiting and _is_waiting(pid)
    return Census(resident, all_waiting)


def _descendants(root: int) -> list[int]:
    """psutil reads every process of the machine for this, which can cost more than the solver."""
    found = [root]
    if os.path.exists(f"/proc/{root}/task/{root}/children"):
        for pid in found:
            for thread in _threads(pid):
                with suppress(*_GONE):
                    found += map(int, (thread / "children").read_bytes().split())
    else:
        with suppress(*_GONE):
            found += (child.pid for child in psutil.Process(root).children(recursive=True))
    return found[1:]


def _threads(pid: int) -> list[Path]:
    with suppress(*_GONE):
        return list(Path(f"/proc/{pid}/task").iterdir())
    return []


def _is_waiting(pid: int) -> bool:
    with suppress(OSError):
        sleeps_in = [(thread / "wchan").read_text() for thread in _threads(pid)]
        waits = [place.endswith(("pipe_read", "pipe_wait", "do_wait")) for place in sleeps_in]
        return bool(waits) and all(waits)
    return False

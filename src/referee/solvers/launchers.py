"""Our end of the launchers: one for each solver that is running, kept for the next."""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from typing import Final, NamedTuple

from referee.solvers.machine import MachineFault

_SCRIPT: Final = os.path.join(os.path.dirname(__file__), "child", "launcher.py")


class Wheel(NamedTuple):
    """A module of `child`, and the Python that imports it."""

    driver: str
    python: str


class Program(NamedTuple):
    """An executable with its arguments or, with a `wheel`, the arguments of its driver."""

    argv: tuple[str, ...]
    wheel: Wheel | None = None
    deep_stack: bool = False


class Usage(NamedTuple):
    status: int
    """The exit status, or the negated number of the signal."""
    cpu: float
    peak_bytes: int


class Launcher:
    def __init__(self, wheel: Wheel | None) -> None:
        self._wheel = wheel
        self._solver = 0
        self.channel, theirs = socket.socketpair()
        self._replies = self.channel.makefile("rb", buffering=0)
        python = [sys.executable, "-I", "-S"] if wheel is None else [wheel.python]
        with theirs:
            self._process = subprocess.Popen(
                [*python, _SCRIPT, str(theirs.fileno()), *([wheel.driver] if wheel else [])],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                # NumPy's idle threads would be billed to the solver.
                env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
            )
        self.pid = self._process.pid
        _alive.add(self)

    @classmethod
    def take(cls, wheel: Wheel | None) -> "Launcher":
        with suppress(IndexError):
            while (launcher := _idle[wheel].pop())._process.poll() is not None:
                launcher.close()
            return launcher
        return cls(wheel)

    def start(self, program: Program, streams: list[int]) -> int:
        """Start `program` on these standard streams, and return its process id."""
        request = [program.argv, os.getcwd(), dict(os.environ), program.deep_stack]
        with suppress(ConnectionError):
            socket.send_fds(self.channel, [b" "], streams)
            self.channel.sendall(json.dumps(request).encode() + b"\n")
            if line := self._replies.readline():
                self._solver = int(line)
                return self._solver
        self.close()
        raise MachineFault(f"{self._wheel or 'the launcher'} could not be started")

    def finish(self) -> Usage:
        """End the solver's tree if it still runs, and become free for another."""
        with suppress(ConnectionError):
            self.channel.sendall(b"\n")
            if line := self._replies.readline():
                _idle[self._wheel].append(self)
                return Usage(*json.loads(line))
        # Something killed the launcher, so the solver's group is ours to end.
        with suppress(ProcessLookupError):
            os.killpg(self._solver, signal.SIGKILL)
        self.close()
        raise MachineFault("the solver's launcher was ended from outside")

    def end(self) -> None:
        """Have the launcher end its solver and itself. Any thread may call this."""
        with suppress(OSError):
            self.channel.shutdown(socket.SHUT_RDWR)
        self._process.wait()

    def close(self) -> None:
        self.end()
        _alive.discard(self)
        self._replies.close()
        self.channel.close()


_alive: set[Launcher] = set()
_idle: defaultdict[Wheel | None, list[Launcher]] = defaultdict(list)
os.register_at_fork(after_in_child=_alive.clear)
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def end_all() -> None:
    for launcher in list(_alive):
        launcher.end()

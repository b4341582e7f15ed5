"""A process that runs trials, so that no input can take the run down or outlast its limits."""

import gc
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from multiprocessing.connection import Connection, Pipe
from time import monotonic
from typing import Any, Final, TypeVar

from referee.limits import collect_rarely
from referee.solvers import launchers
from referee.solvers.machine import require_memory, require_undisturbed
from referee.solvers.process import MEGABYTE
from referee.source import Source
from referee.trials.judging import Limit, Watch
from referee.trials.queries import cut_short
from referee.trials.record import Record
from referee.trials.trial import Trial
from referee.verdict import Reason, UsageError

_LOOK_EVERY: Final = 0.1
_GRACE_SECONDS: Final = 0.8
"""For work that keeps its own deadline to wind up, and to say how far it got."""

_Value = TypeVar("_Value")


class Worker:
    """Our end of a worker process, which is replaced when it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = False

    def run(self, trial: Trial, problem: Source) -> Record:
        return self.perform(partial(trial.run, problem), lambda it: it, trial.judging.memory_mb)

    def perform(
        self, task: Callable[[Watch], _Value], salvage: Callable[[Record], _Value], memory_mb: int
    ) -> _Value:
        """`salvage` gets the record of a task that does not finish. Raises `MachineFault`."""
        process = self._running()
        kept: list[Record] = []
        limit: Limit | None = None
        try:
            self._channel.send(task)
            while (cause := self._wait(process.pid, limit, memory_mb)) is None:
                kind, value = self._channel.recv()
                if kind == "keep":
                    kept.append(value)
                elif kind == "limit":
                    limit = value
                elif kind == "value":
                    return value  # type: ignore[no-any-return]
                else:
                    cause = value
                    break
            self._end(grace=0)
        except (EOFError, ConnectionError):
            self._end(grace=1)
            require_undisturbed("Referee's worker", process.returncode)
            require_memory(memory_mb)
            cause = Record(Reason.VALIDATOR_CRASH, f"the worker ended with {process.returncode}")
        except KeyboardInterrupt:
            # Its reply to this task would be taken for that to the next.
            self._end(grace=1)
            raise
        if isinstance(cause, Exception):
            raise cause
        if cause.validator_log:
            require_memory(memory_mb)
        return salvage(cut_short(kept, cause))

    def close(self) -> None:
        """May be called from another thread, while a task is being performed."""
        self._closed = True
        self._end(grace=2)

    def _wait(self, pid: int, limit: Limit | None, memory_mb: int) -> Record | Exception | None:
        """For the next message, or else why the worker must be ended."""
        end = inf if limit is None else monotonic() + limit.seconds + _GRACE_SECONDS
        while not self._channel.poll(_LOOK_EVERY):
            if limit is not None and monotonic() > end:
                return Record(limit.reason, limit.detail)
            if _resident(pid) > memory_mb * MEGABYTE:
                return Record(Reason.VALIDATOR_MEMORY, f"judging took more than {memory_mb:,} MB")
        return None

    def _running(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise InterruptedError("the worker was closed")
            if self._process is None:
                self._channel, theirs = Pipe()
                self._scratch = tempfile.mkdtemp(prefix="referee-")
                with theirs:
                    self._process = subprocess.Popen(
                        [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), self._scratch],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.DEVNULL,
                        pass_fds=[theirs.fileno()],
                        start_new_session=True,
                    )
            return self._process

    def _end(self, grace: float) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process is None:
                return
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=grace)
            if process.returncode is None:
                # Its group holds the helpers of its provers.
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            shutil.rmtree(self._scratch, ignore_errors=True)


def _resident(pid: int) -> int:
    import psutil

    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.NoSuchProcess:
        return 0


def _serve(channel: Connection) -> None:
    def send(kind: str, value: Any) -> None:
        channel.send((kind, value))

    watch = Watch(partial(send, "keep"), partial(send, "limit"))
    while True:
        task = channel.recv()
        try:
            send("value", task(watch))
        except (UsageError, OSError) as error:
            # A missing solver or a full disk is no fault of this input.
            send("error", error)
        except Exception as error:  # noqa: BLE001 - the row tells of it, and the run exits with 70
            cause = Reason.VALIDATOR_CRASH, f"internal error: {error!r}"
            if isinstance(error, MemoryError):
                cause = Reason.VALIDATOR_MEMORY, "the memory ran out"
            send("error", Record(*cause, validator_log=traceback.format_exc()))
        # The collector is all but off, and one task's cycles would pile up on the next one's.
        del task
        gc.collect(1)


def _end_with_the_parent(scratch: str) -> None:
    """Standard input ends when the parent closes it or dies, even by `kill -9`."""
    os.read(0, 1)
    launchers.end_all()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    collect_rarely()
    tempfile.tempdir = sys.argv[2]
    threading.Thread(target=_end_with_the_parent, args=[sys.argv[2]]).start()
    with suppress(EOFError, ConnectionError), Connection(int(sys.argv[1])) as connection:
        _serve(connection)

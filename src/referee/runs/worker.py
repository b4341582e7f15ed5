"""A process that performs jobs, so that no input can take the run down with it."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, Pipe
from typing import Final

from referee.runs.rows import Row
from referee.runs.work import Job, Result, Unit
from referee.solvers import launchers
from referee.solvers.process import MEGABYTE
from referee.verdict import Reason, UsageError

_LOOK_EVERY: Final = 0.1
_NOTHING_YET: Final = Result([Row(Reason.NO_CLAIM)], {})


class Worker:
    """Our end of a worker process, which is replaced when it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = False

    def perform(self, job: Job, unit: Unit, memory_mb: int) -> Result:
        process = self._running()
        so_far: Result = _NOTHING_YET
        try:
            self._channel.send((job, unit))
            while True:
                while not self._channel.poll(_LOOK_EVERY):
                    if _resident(process.pid) > memory_mb * MEGABYTE:
                        self._end(grace=0)
                        detail = f"judging it took more than {memory_mb:,} MB"
                        return lost(so_far, Reason.VALIDATOR_MEMORY, detail)
                final, message = self._channel.recv()
                if isinstance(message, Exception):
                    break
                assert isinstance(message, Result)
                so_far = message
                if final:
                    return so_far
        except (EOFError, ConnectionError):
            self._end(grace=1)
            killed = process.returncode == -signal.SIGKILL
            reason = Reason.VALIDATOR_MEMORY if killed else Reason.VALIDATOR_CRASH
            return lost(so_far, reason, f"the worker ended with status {process.returncode}")
        raise message

    def close(self) -> None:
        """May be called from another thread, while a job is being performed."""
        self._closed = True
        self._end(grace=2)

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
            if process is not None:
                with suppress(subprocess.TimeoutExpired):
                    process.communicate(timeout=grace)
                process.kill()
                process.wait()
                shutil.rmtree(self._scratch, ignore_errors=True)


def lost(so_far: Result, reason: Reason, detail: str) -> Result:
    """The result of a job that did not finish."""
    rows = [
        replace(row, reason=reason, detail=detail) if row.reason is Reason.NO_CLAIM else row
        for row in so_far.rows
    ]
    if rows == list(so_far.rows):
        rows[-1] = replace(rows[-1], reason=reason, detail=detail)
    return Result(rows, so_far.files)


def _resident(pid: int) -> int:
    import psutil

    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.NoSuchProcess:
        return 0


def _serve(channel: Connection) -> None:
    so_far = _NOTHING_YET

    def checkpoint(result: Result) -> None:
        nonlocal so_far
        so_far = result
        channel.send((False, result))

    while True:
        job, unit = channel.recv()
        so_far = _NOTHING_YET
        outcome: Result | Exception
        try:
            outcome = job.perform(unit, checkpoint)
        except (UsageError, OSError) as error:
            # A missing solver or a full disk is no fault of this input, and ends the run.
            outcome = error
        except MemoryError:
            outcome = lost(so_far, Reason.VALIDATOR_MEMORY, "the memory ran out")
        except Exception as error:  # noqa: BLE001 - the row tells of it, and the run exits with 70
            so_far = so_far._replace(
                files={**so_far.files, "traceback.txt": traceback.format_exc()}
            )
            outcome = lost(so_far, Reason.VALIDATOR_CRASH, f"internal error: {error!r}")
        channel.send((True, outcome))


def _end_with_the_parent(scratch: str) -> None:
    """Standard input ends when the parent closes it or dies, even by `kill -9`."""
    os.read(0, 1)
    launchers.end_all()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    tempfile.tempdir = sys.argv[2]
    threading.Thread(target=_end_with_the_parent, args=[sys.argv[2]]).start()
    with suppress(EOFError, ConnectionError):
        _serve(Connection(int(sys.argv[1])))

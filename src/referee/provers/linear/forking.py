"""Runs numbered tasks in forked processes.

A `multiprocessing.Pool` can hang when it is stopped: its workers share locks, and it ends them
with SIGTERM, which they handle as the caller does. These have a pipe each, and are killed.
"""

import multiprocessing
from collections.abc import Callable, Generator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Final

from referee.limits import Deadline

_LATE_SECONDS: Final = 0.5


def can_fork() -> bool:
    is_offered = "fork" in multiprocessing.get_all_start_methods()
    return is_offered and not multiprocessing.current_process().daemon


def forked(
    task: Callable[[int], Any], count: int, jobs: int, deadline: Deadline
) -> Generator[Any, None, None]:
    """Results as they come. One that is late, or whose worker failed, is left out."""
    context = multiprocessing.get_context("fork")
    numbers = iter(range(count))
    workers: dict[Connection, BaseProcess] = {}
    try:
        for first in islice(numbers, jobs):
            ours, theirs = context.Pipe()
            worker = context.Process(
                target=_serve, args=(task, first, theirs, [ours, *workers]), daemon=True
            )
            worker.start()
            workers[ours] = worker
            theirs.close()
        busy = list(workers)
        while busy and (ready := wait(busy, _patience(deadline))):
            pipe = busy.pop(busy.index(ready[0]))  # type: ignore[arg-type]
            try:
                result = pipe.recv()
                if (number := next(numbers, None)) is not None:
                    pipe.send(number)
                    busy.append(pipe)
            except (EOFError, OSError):
                continue
            yield result
    finally:
        for pipe, process in workers.items():
            process.kill()
            process.join()
            pipe.close()


def _patience(deadline: Deadline) -> float | None:
    return None if deadline.seconds is None else deadline.remaining() + _LATE_SECONDS


def _serve(
    task: Callable[[int], Any], number: int, pipe: Connection, inherited: list[Connection]
) -> None:
    # With the caller's ends closed here, its death ends the wait for a number.
    for end in inherited:
        end.close()
    # The caller does what is left out, and so meets any error itself.
    with suppress(Exception, KeyboardInterrupt):
        while True:
            pipe.send(task(number))
            number = pipe.recv()

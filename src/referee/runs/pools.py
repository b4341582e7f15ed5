"""Where jobs are performed: on this machine's cores, or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from time import monotonic
from typing import Any, Final, NamedTuple

import referee
from referee.runs.work import Job, Result, Unit
from referee.runs.worker import Worker
from referee.trials.judging import DEFAULT_MEMORY_MB
from referee.verdict import UsageError

_RECOUNT_SECONDS: Final = 2.0


class Placement(NamedTuple):
    jobs: int = 1
    scheduler: str | None = None
    memory_mb: int = DEFAULT_MEMORY_MB
    """For each worker process, apart from its solver."""


class Pool(NamedTuple):
    submit: Callable[[Job, Unit], "Future[Result]"]
    capacity: Callable[[], int]
    """How many units to keep in flight."""


class _Workers:
    """A worker process for each thread that asks."""

    def __init__(self) -> None:
        self._workers: dict[int, Worker] = {}

    def perform(self, job: Job, unit: Unit, memory_mb: int) -> Result:
        worker = self._workers.setdefault(threading.get_ident(), Worker())
        return worker.perform(partial(job.perform, unit), partial(job.result, unit), memory_mb)

    def close(self) -> None:
        for worker in list(self._workers.values()):
            worker.close()


@contextmanager
def open_pool(placement: Placement) -> Iterator[Pool]:
    if placement.scheduler is not None:
        with _cluster(placement.scheduler, placement.memory_mb) as pool:
            yield pool
    else:
        workers = _Workers()
        with ThreadPoolExecutor(placement.jobs) as threads:
            try:
                yield Pool(
                    lambda job, unit: threads.submit(
                        workers.perform, job, unit, placement.memory_mb
                    ),
                    lambda: placement.jobs,
                )
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
                workers.close()


_ON_THIS_NODE: Final = _Workers()


def _perform_on_cluster(version: str, work: Callable[[], tuple[Job, Unit, int]]) -> Result:
    if version != referee.__version__:
        raise UsageError(f"a Dask worker has Referee {referee.__version__}, not {version}")
    return _ON_THIS_NODE.perform(*work())


class _Sealed:
    """Arguments that Dask passes on as they are: it looks inside tuples, and rebuilds them."""

    def __init__(self, job: Job, unit: Unit, memory_mb: int) -> None:
        self._work = job, unit, memory_mb

    def __call__(self) -> tuple[Job, Unit, int]:
        return self._work


@contextmanager
def _cluster(address: str, memory_mb: int) -> Iterator[Pool]:
    """Dask gives the units of a lost worker to another."""
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs Dask: install referee[cluster]") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {address}: {error}") from error
    counted, threads = -_RECOUNT_SECONDS, 0

    def capacity() -> int:
        nonlocal counted, threads
        if monotonic() - counted > _RECOUNT_SECONDS:
            counted, threads = monotonic(), sum(client.nthreads().values())
        return 2 * threads + 2

    def submit(job: Job, unit: Unit) -> "Future[Result]":
        local: Future[Result] = Future()

        def settle(remote: Any) -> None:
            try:
                local.set_result(remote.result())
            except (UsageError, OSError) as error:
                local.set_exception(error)
            except BaseException as error:  # noqa: BLE001 - raised again by the engine
                local.set_exception(ConnectionError(f"the cluster lost {unit.name}: {error!r}"))

        work = _Sealed(job, unit, memory_mb)
        remote = client.submit(_perform_on_cluster, referee.__version__, work, pure=False)
        remote.add_done_callback(settle)
        return local

    with client:
        yield Pool(submit, capacity)

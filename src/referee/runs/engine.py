"""Carries out a plan: feeds its units to a pool, and writes what comes back."""

import platform
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from time import monotonic
from typing import Any, Final, NamedTuple

import referee
from referee.runs.folder import RESULTS
from referee.runs.pools import Placement, Pool, open_pool
from referee.runs.rows import COLUMNS, Row
from referee.runs.summary import Summary
from referee.runs.work import Gate, Plan, Result, Shard, Unit
from referee.runs.writer import RunWriter, digest_of, open_run
from referee.verdict import InputError, Reason, UsageError

_HEARTBEAT_SECONDS: Final = 5.0


class Progress(NamedTuple):
    done: int
    total: int | None
    findings: int
    """Rows of this sitting that are refuted or defects."""


class Setup(NamedTuple):
    """How a plan is carried out."""

    out: Path
    resume: bool = False
    shard: Shard = Shard()
    gate: Gate = Gate()
    placement: Placement = Placement()
    invocation: Mapping[str, Any] | None = None
    """The command's arguments, for the record."""


def carry_out(
    plan: Plan, setup: Setup, progress: Callable[[Progress], None] = lambda _: None
) -> Summary:
    selected = None if plan.size is None else len(setup.shard.indices(plan.size))
    if selected == 0:
        raise UsageError(f"nothing is selected: shard {setup.shard} of {plan.size} inputs is empty")
    metadata = _metadata(plan, setup, selected)
    with open_pool(setup.placement) as pool, open_run(setup.out, metadata, setup.resume) as writer:
        run = writer.run
        _require_same_inputs(plan, setup.shard, writer)
        if run.complete:
            return Summary.of(run)
        _Sitting(plan, setup.shard, writer, progress).perform_all(pool)
        writer.sort()
        findings = run.findings_of_rows() if plan.findings is None else list(plan.findings(run))
        return writer.complete(findings, plan.conclude(run))


def _metadata(plan: Plan, setup: Setup, selected: int | None) -> dict[str, Any]:
    return {
        "kind": plan.kind,
        "selected": selected,
        "shard": str(setup.shard),
        "referee": referee.__version__,
        "settings": {**plan.settings, "size": plan.size, "duration": plan.duration},
        "allow": sorted(set(setup.gate.allow)),
        "require_direct": setup.gate.require_direct,
        **plan.links,
        "machine": {
            "host": platform.node(),
            "system": f"{platform.system()} {platform.release()} {platform.machine()}",
            "python": platform.python_version(),
        },
        "invocation": setup.invocation,
        "columns": [*COLUMNS, *plan.columns],
        "seconds": 0.0,
    }


def _require_same_inputs(plan: Plan, shard: Shard, writer: RunWriter) -> None:
    indices = shard.indices(sys.maxsize if plan.size is None else plan.size)
    for entry in writer.run.entries():
        row = entry.rows[0]
        if row.index not in indices:
            raise InputError(str(writer.run.path / RESULTS), None, f"{row.input} was not selected")
        if row.sha256 and row.sha256 != digest_of(plan.unit(row.index)):
            raise UsageError(f"{writer.run.path} cannot be resumed: {row.input} has changed")


class _Sitting:
    """One stretch of work on a run, from its start or its resumption."""

    def __init__(
        self, plan: Plan, shard: Shard, writer: RunWriter, progress: Callable[[Progress], None]
    ) -> None:
        self._plan = plan
        self._shard = shard
        self._writer = writer
        self._progress = progress
        self._noted = monotonic()
        self._origin: float = self._noted - writer.run.metadata["seconds"]
        self._findings = 0

    def perform_all(self, pool: Pool) -> None:
        in_flight: dict[Future[Result], Unit] = {}
        units = self._units()
        finished: list[tuple[Unit, Future[Result]]] = []
        while True:
            # The workers get their next units before we turn to the disk.
            try:
                while len(in_flight) < pool.capacity() and (unit := next(units, None)):
                    in_flight[pool.submit(self._plan.job, unit)] = unit
            finally:
                for unit, future in finished:
                    self._add(unit, future.result())
            if not in_flight:
                break
            self._report()
            done, _ = wait(in_flight, 1.0, FIRST_COMPLETED)
            finished = [(in_flight.pop(future), future) for future in done]
        self._report()
        selected = self._writer.run.metadata["selected"] if self._plan.size else None
        self._writer.update(seconds=self._seconds, selected=selected or len(self._writer.spans))

    @property
    def _seconds(self) -> float:
        return round(monotonic() - self._origin, 3)

    def _units(self) -> Iterator[Unit]:
        plan, done = self._plan, self._writer.spans
        # A run for a duration still fills the gaps that an interruption left, and does one unit.
        begun = max(done, default=self._shard.number)
        for index in self._shard.indices(sys.maxsize if plan.size is None else plan.size):
            if plan.duration is not None and index > begun and self._seconds >= plan.duration:
                return
            if index in done:
                continue
            try:
                unit = plan.unit(index)
            except InputError as error:
                row = Row(Reason.UNREADABLE_INPUT, detail=str(error))
                self._add(Unit(index, error.file), Result([row], {}))
            else:
                yield unit

    def _add(self, unit: Unit, result: Result) -> None:
        self._writer.add(unit, result)
        self._findings += sum(row.is_finding for row in result.rows)

    def _report(self) -> None:
        writer = self._writer
        total = None if self._plan.size is None else writer.run.metadata["selected"]
        self._progress(Progress(len(writer.spans), total, self._findings))
        if monotonic() - self._noted > _HEARTBEAT_SECONDS:
            self._noted = monotonic()
            writer.update(seconds=self._seconds)

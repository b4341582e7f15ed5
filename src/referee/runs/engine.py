"""Carries out a plan: feeds its units to a pool, and writes what comes back."""

import platform
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from time import monotonic, sleep
from typing import Any, Final, NamedTuple

import referee
from referee.runs.plan import Plan
from referee.runs.pools import Placement, Pool, open_pool
from referee.runs.rows import COLUMNS, LAST_COLUMNS, Row
from referee.runs.work import Gate, Result, Shard, Unit
from referee.runs.writer import RunWriter, digest_of, open_run
from referee.solvers.machine import MachineFault
from referee.verdict import InputError, Reason, UsageError

_HEARTBEAT_SECONDS: Final = 5.0
_HOLD_SECONDS: Final = 0.4
"""A batch system signals a job's processes one by one, and a solver may turn the signal into a
crash or an `unknown`. So such a result is written once the run has outlived it by this long."""
_MOST_FAULTS: Final = 20
"""After so many faults of the machine, no further input is begun."""


class Progress(NamedTuple):
    done: int
    total: int | None
    findings: int
    """Rows that are refuted or defects, since the run was begun or resumed."""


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
) -> None:
    """A fault of the machine leaves its input not done, and the run incomplete."""
    selected = None if plan.size is None else len(setup.shard.indices(plan.size))
    if selected == 0:
        raise UsageError(f"nothing is selected: shard {setup.shard} of {plan.size} inputs is empty")
    metadata = _metadata(plan, setup, selected)
    with open_pool(setup.placement) as pool, open_run(setup.out, metadata, setup.resume) as writer:
        _require_same_inputs(plan, writer)
        if not writer.run.complete and _Feeder(plan, setup.shard, writer, progress).run(pool):
            writer.sort()
            writer.complete(plan.findings(writer.run), plan.conclude(writer.run))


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
        "columns": [*COLUMNS, *plan.columns, *LAST_COLUMNS],
        "seconds": 0.0,
    }


def _require_same_inputs(plan: Plan, writer: RunWriter) -> None:
    for entry in writer.run.entries():
        row = entry.rows[0]
        if row.sha256 and row.sha256 != digest_of(plan.unit(row.index)):
            raise UsageError(f"{writer.run.path} cannot be resumed: {row.input} has changed")


class _Feeder:
    """Keeps a pool busy with the units that have no rows yet."""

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
        self._held: deque[tuple[float, Unit, Result]] = deque()
        self._faults: list[str] = []

    def run(self, pool: Pool) -> bool:
        """Whether every unit is done."""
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
                    self._take(unit, future)
            while self._held and self._held[0][0] <= monotonic():
                self._add(*self._held.popleft()[1:])
            self._report()
            if not in_flight and not self._held:
                break
            if not in_flight:
                sleep(max(0.0, self._held[0][0] - monotonic()))
            done, _ = wait(in_flight, _HOLD_SECONDS, FIRST_COMPLETED)
            finished = [(in_flight.pop(future), future) for future in done]
        selected = self._writer.run.metadata["selected"]
        if self._plan.size is None and not self._faults:
            selected = self._writer.done
        self._writer.update(seconds=self._seconds, selected=selected, not_done=self._faults)
        return not self._faults

    def _take(self, unit: Unit, future: Future[Result]) -> None:
        try:
            result = future.result()
        except MachineFault as fault:
            self._faults.append(f"{unit.name}: {fault}")
            return
        if all(row.reason in (None, Reason.NO_CLAIM) for row in result.rows):
            self._add(unit, result)
        else:
            self._held.append((monotonic() + _HOLD_SECONDS, unit, result))

    @property
    def _seconds(self) -> float:
        return round(monotonic() - self._origin, 3)

    def _units(self) -> Iterator[Unit]:
        plan, writer = self._plan, self._writer
        # A run for a duration still fills the gaps that an interruption left, and does one unit.
        begun = max(1, writer.reach)
        for place, index in enumerate(self._shard.indices(plan.size or sys.maxsize)):
            if plan.duration is not None and place >= begun and self._seconds >= plan.duration:
                return
            if len(self._faults) >= _MOST_FAULTS:
                return
            if writer.is_done(index):
                continue
            try:
                unit = plan.unit(index)
            except InputError as error:
                row = Row(Reason.UNREADABLE_INPUT, detail=str(error))
                self._add(Unit(index, error.file), Result([row], {}))
            else:
                copy = f"{self._writer.run.home}/{unit.folder}/{unit.problem_file}"
                yield unit._replace(path=unit.path or copy)

    def _add(self, unit: Unit, result: Result) -> None:
        self._writer.add(unit, result)
        self._findings += sum(row.is_finding for row in result.rows)

    def _report(self) -> None:
        writer = self._writer
        total = None if self._plan.size is None else writer.run.metadata["selected"]
        self._progress(Progress(writer.done, total, self._findings))
        if monotonic() - self._noted > _HEARTBEAT_SECONDS:
            self._noted = monotonic()
            writer.update(seconds=self._seconds)

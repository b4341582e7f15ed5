"""CaDiCaL within a deadline, and its LRAT proofs.

This uses python-sat's extension module directly: its classes cannot switch LRAT on, and they
answer Ctrl-C by jumping out of whatever callback is running.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Any, Final

import pysolvers

from referee.limits import Deadline
from referee.provers.smt.steps import Step

_SLICE_SECONDS: Final = 0.1


class Cadical:
    def __init__(self, handle: Any, deadline: Deadline) -> None:
        self._handle = handle
        self._deadline = deadline

    def add(self, clause: list[int]) -> None:
        pysolvers.cadical300_add_cl(self._handle, clause)

    def observe(self, variable: int) -> None:
        pysolvers.cadical300_vobserve(self._handle, variable)

    def prefer(self, literals: list[int]) -> None:
        pysolvers.cadical300_setphases(self._handle, literals)

    def solve(self) -> bool:
        """Whether there is a model. Only a budget of conflicts brings CaDiCaL back in time."""
        budget = 1000
        while True:
            self._deadline.check()
            start = monotonic()
            pysolvers.cadical300_cbudget(self._handle, budget)
            status: int = pysolvers.cadical300_solve_lim(self._handle, [], 0)
            if status:
                return status > 0
            quick = monotonic() - start < _SLICE_SECONDS
            budget = budget * 2 if quick else max(500, budget // 2)

    def model(self) -> set[int]:
        return set(pysolvers.cadical300_model(self._handle) or ())


@contextmanager
def _handle(options: dict[str, int], trace: IO[str] | None = None) -> Iterator[Any]:
    handle = pysolvers.cadical300_new()
    # Factoring would take variable numbers that are ours.
    for name, value in {"factor": 0, **options}.items():
        pysolvers.cadical300_set(handle, name, value)
    if trace is not None:
        pysolvers.cadical300_tracepr(handle, trace)
    try:
        yield handle
    finally:
        pysolvers.cadical300_del(handle, trace)


@contextmanager
def with_propagator(propagator: object, deadline: Deadline) -> Iterator[Cadical]:
    # The theories need assignments in the order of their levels, and may observe any variable.
    # CaDiCaL aborts the process if it has removed that variable, so it may remove none.
    removing = ("elim", "fastelim", "decompose", "sweep", "congruence")
    with _handle(dict.fromkeys(("chrono", "ilb", "lucky", "phase", *removing), 0)) as handle:
        pysolvers.cadical300_pconn(handle, propagator)
        try:
            yield Cadical(handle, deadline)
        finally:
            pysolvers.cadical300_pdisconn(handle)


def refute(steps: list[Step], deadline: Deadline) -> list[str] | set[int]:
    """The lines that derive the empty clause from those steps that it needs, or else a model."""
    with TemporaryFile("w+") as trace:
        with _handle({"lrat": 1, "binary": 0}, trace) as handle:
            solver = Cadical(handle, deadline)
            for count, step in enumerate(steps):
                solver.add(step.clause)
                if count % 4096 == 0:
                    deadline.check()
            if solver.solve():
                return solver.model()
        trace.seek(0)
        return _trimmed(steps, trace, deadline)


def _trimmed(steps: list[Step], trace: IO[str], deadline: Deadline) -> list[str]:
    derived: dict[str, str] = {}
    for count, line in enumerate(trace):
        if count % 4096 == 0:
            deadline.check()
        name, _, rest = line.partition(" ")
        if rest[0] != "d":
            derived[name] = rest
            if rest[0] == "0":
                break
    needed = {name}
    kept = []
    for name in reversed(derived):
        if name in needed:
            deadline.check()
            needed.update(f" {derived[name]}".partition(" 0 ")[2].split())
            kept.append(name)
    lines: list[str] = []
    written = max(step.number for step in steps)
    numbers: dict[str, str] = {}
    # CaDiCaL numbers the given clauses in order, but skips the numbers of those it derives.
    position = 0
    for step in steps:
        position += 1
        while str(position) in derived:
            position += 1
        if str(position) in needed:
            numbers[str(position)] = str(step.number or written + len(lines) + 1)
            if not step.number:
                lines.append(step.line(written + len(lines) + 1))
    for name in reversed(kept):
        deadline.check()
        clause, _, hints = f" {derived[name]}".partition(" 0 ")
        numbers[name] = str(written + len(lines) + 1)
        renumbered = " ".join(map(numbers.__getitem__, hints.split()[:-1]))
        lines.append(f"lrat {numbers[name]}{clause} 0 {renumbered}")
    return lines

"""Our branch and bound against enumeration, one problem at a time and with no run folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from referee.fuzz.catalog import Domain, profile_named
from referee.fuzz.linear.settlement import Settlement, read_both
from referee.fuzz.subject import Subject
from referee.judge.options import Family
from referee.solvers.solver import DEFAULT_BUDGET, Solver
from referee.source import Source
from referee.verdict import Undecided


@dataclass(frozen=True)
class CrossCheck:
    seed: int
    index: int
    text: str
    settlement: Settlement

    def to_json(self) -> dict[str, Any]:
        place = {"seed": self.seed, "index": self.index, "problem": self.text}
        return place | self.settlement.to_json()


def cross_check(
    seed: int, index: int, plant: str | None = None, profile: str = "classic"
) -> CrossCheck:
    """The problem that `referee fuzz milp` makes of the same seed and index, settled."""
    # No program is started, so there is none to locate.
    builtin = Solver("builtin", (), None, DEFAULT_BUDGET, version="", sha256="")
    subject = Subject(builtin, Family.LINEAR, plant, oracle=True)
    text = profile_named(Domain.MILP, profile).generate(seed, index).text
    problem = Source("problem.lp", text)
    answer = subject.ask(problem)
    if answer.failure is not None:
        raise Undecided(answer.failure.detail, answer.failure.reason)
    return CrossCheck(seed, index, text, subject.settle(*read_both(problem, answer)))


def cross_checks(
    seeds: Iterable[int] = range(1, 6),
    count: int = 220,
    plant: str | None = None,
    profile: str = "classic",
) -> Iterator[CrossCheck]:
    return (cross_check(seed, index, plant, profile) for seed in seeds for index in range(count))

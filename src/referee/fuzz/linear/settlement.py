"""Sets a solver against the enumeration oracle, and settles a disagreement by substitution.

Neither side is trusted. A side is convicted by its own point, if that breaks a constraint or is
not worth what it says, or by the other side's point, if that is feasible and better.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple, Self

from gmpy2 import mpq

from referee.fuzz.linear.substitution import Line, substitute
from referee.linear.answer import Answer, Printed, Status
from referee.linear.numbers import exact_text, nearest_integer
from referee.linear.point import DEFAULT_TOLERANCE, objective_holds, objective_value
from referee.linear.problem import Problem
from referee.linear.read import read_answer, read_problem
from referee.provers.enumeration import BoxRule, best_point, derive_box
from referee.solvers.answer import Answer as SolverAnswer
from referee.source import Source
from referee.verdict import Claim, Reason


class Side(StrEnum):
    SOLVER = "solver"
    ORACLE = "oracle"


class Direction(StrEnum):
    """How the solver's answer differs from the oracle's."""

    UNDERSTATED = "understated"
    OVERSTATED = "overstated"
    OTHER_STATUS = "other-status"
    OTHER_POINT = "other-point"


class Position(NamedTuple):
    """What one side says, with its point substituted."""

    side: Side
    status: Status
    point: dict[str, mpq] | None
    value: mpq | None
    lines: list[Line]
    misstated: mpq | None = None
    """The objective that it printed, where that is not its point's."""

    @classmethod
    def of(
        cls,
        side: Side,
        problem: Problem,
        status: Status,
        point: list[mpq] | None,
        printed: Printed | None = None,
    ) -> Self:
        if point is None:
            return cls(side, status, None, None, [])
        value, misstated = objective_value(problem, point), None
        if printed is not None and abs(printed.value - value) > printed.radius:
            holds = objective_holds(problem, point, printed.value, DEFAULT_TOLERANCE)
            misstated = None if holds else printed.value
        named = {column.name: x for column, x in zip(problem.columns, point, strict=True)}
        return cls(side, status, named, value, substitute(problem, point), misstated)

    @property
    def feasible(self) -> bool:
        return self.point is not None and all(line.holds for line in self.lines)

    def describe(self) -> Iterator[str]:
        says = f"the {self.side} says {self.status}"
        if self.point is None:
            yield says
            return
        yield f"{says}, at " + ", ".join(f"{n} = {exact_text(x)}" for n, x in self.point.items())
        yield from (f"  {line}" for line in self.lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "value": None if self.value is None else exact_text(self.value),
            "point": self.point and {name: exact_text(x) for name, x in self.point.items()},
            "feasible": self.feasible,
            "lines": [line.to_json() for line in self.lines],
        }


class Settlement(NamedTuple):
    solver: Position
    oracle: Position
    direction: Direction | None
    """None where they agree."""
    convictions: dict[Side, Claim]
    """The refuted claim of each side that the arithmetic convicts."""

    @property
    def summary(self) -> str:
        if self.direction is None:
            return "the solver and the oracle agree"
        convictions = [f"the {s} is convicted: {c.summary}" for s, c in self.convictions.items()]
        return "; ".join(convictions) or (
            f"the solver says {self.solver.status} and the oracle {self.oracle.status},"
            " and neither has a point that convicts the other"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "agreed": self.direction is None,
            "direction": self.direction,
            "convicted": list(self.convictions),
            "summary": self.summary,
            "sides": {position.side: position.to_json() for position in (self.solver, self.oracle)},
        }

    def __str__(self) -> str:
        return "\n".join([self.summary, "", *self.solver.describe(), *self.oracle.describe()])


def read_both(source: Source, answer: SolverAnswer) -> tuple[Problem, Answer]:
    """The problem and the answer, with the status that the solver gave outside its file."""
    problem = read_problem(source)
    said = read_answer(Source("answer", answer.text), problem)
    if answer.claim is not None and said.status in (None, Status.UNKNOWN):
        status = Status(answer.claim)
        said = said._replace(status=status) if status is Status.OPTIMAL else Answer(status)
    return problem, said


def settle(problem: Problem, answer: Answer, box_rule: BoxRule = derive_box) -> Settlement:
    """Compares at gap 0. Raises `enumeration.Refusal`."""
    best = best_point(problem, box_rule(problem))
    status = Status.INFEASIBLE if best is None else Status.OPTIMAL
    oracle = Position.of(Side.ORACLE, problem, status, None if best is None else [*map(mpq, best)])
    point = None if answer.point is None else [_snapped(x) for x in answer.point.values]
    said = answer.status or Status.STOPPED
    solver = Position.of(Side.SOLVER, problem, said, point, answer.objective)
    convictions = {
        accused.side: claim
        for accused, other in ((solver, oracle), (oracle, solver))
        if (claim := _conviction(accused, other, problem.maximize)) is not None
    }
    return Settlement(solver, oracle, _direction(solver, oracle, bool(convictions)), convictions)


def _snapped(value: mpq) -> mpq:
    """Every column is an integer, and 2.9999999 means 3."""
    whole = nearest_integer(value)
    return whole if abs(value - whole) <= DEFAULT_TOLERANCE else value


def _direction(solver: Position, oracle: Position, convicted: bool) -> Direction | None:
    if solver.value is not None and oracle.value is not None:
        stated = solver.value if solver.misstated is None else solver.misstated
        if stated != oracle.value:
            return Direction.UNDERSTATED if stated < oracle.value else Direction.OVERSTATED
        return Direction.OTHER_POINT if convicted else None
    says_infeasible = solver.status in (Status.INFEASIBLE, Status.INFEASIBLE_OR_UNBOUNDED)
    return None if says_infeasible and oracle.point is None else Direction.OTHER_STATUS


def _conviction(accused: Position, other: Position, maximize: bool) -> Claim | None:
    for line in accused.lines:
        if not line.holds:
            return Claim("feasible", Reason.VIOLATED_CONSTRAINT, f"its own point breaks {line}")
    if accused.misstated is not None:
        summary = f"it prints {exact_text(accused.misstated)}, but {accused.lines[0]}"
        return Claim("objective", Reason.WRONG_OBJECTIVE, summary)
    if not other.feasible or other.value is None:
        return None
    feasible = f"the {other.side}'s point is feasible"
    if accused.status is Status.INFEASIBLE:
        return Claim(accused.status, Reason.FEASIBLE_POINT, f"it says infeasible, but {feasible}")
    if accused.status is not Status.OPTIMAL or accused.value is None:
        return None
    if other.value > accused.value if maximize else other.value < accused.value:
        summary = (
            f"it calls {exact_text(accused.value)} optimal,"
            f" but {feasible} and reaches {exact_text(other.value)}"
        )
        return Claim(accused.status, Reason.BETTER_POINT, summary)
    return None

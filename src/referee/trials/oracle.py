"""Sets a linear answer against enumeration.

Neither side is trusted. Where they differ, the oracle's answer is judged as the solver's was, and
both points are substituted so that a person can follow the arithmetic.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from typing import Any, Final, NamedTuple, Self

from gmpy2 import mpq

from referee.judge.linear.answer import judge_parsed
from referee.judge.options import Options
from referee.linear.answer import Answer, Status, Vector
from referee.linear.numbers import exact_text, nearest_integer
from referee.linear.point import objective_value
from referee.linear.problem import Problem
from referee.provers.enumeration import BoxRule, Refusal, best_point, derive_box
from referee.trials.record import AGREED, REFUSED, Record
from referee.trials.substitution import Line, substitute
from referee.verdict import Claim, Outcome, Reason, Verdict

_UNPROVED: Final = (Reason.NO_EVIDENCE, Reason.TIME_LIMIT)
# It is then not known what the solver meant, so there is nothing to set against the oracle.
_UNCLEAR: Final = (Reason.AMBIGUOUS_CONVENTION, Reason.PRINTED_PRECISION, Reason.ROUNDED_DATA)


class Direction(StrEnum):
    """How the solver's answer differs from the oracle's."""

    UNDERSTATED = "understated"
    OVERSTATED = "overstated"
    OTHER_STATUS = "other-status"
    OTHER_POINT = "other-point"


class Position(NamedTuple):
    """What one side says, with its point substituted."""

    side: str
    status: Status
    point: dict[str, mpq] | None
    value: mpq | None
    lines: list[Line]

    @classmethod
    def of(cls, side: str, problem: Problem, status: Status, point: list[mpq] | None) -> Self:
        if point is None:
            return cls(side, status, None, None, [])
        named = {column.name: x for column, x in zip(problem.columns, point, strict=True)}
        return cls(side, status, named, objective_value(problem, point), substitute(problem, point))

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
            "feasible": self.point is not None and all(line.holds for line in self.lines),
            "lines": [line.to_json() for line in self.lines],
        }


class Settlement(NamedTuple):
    solver: Position
    oracle: Position
    direction: Direction
    convictions: dict[str, Claim]
    """The refuted claim of each side that has one."""

    @property
    def summary(self) -> str:
        convictions = [f"the {s} is convicted: {c.summary}" for s, c in self.convictions.items()]
        return "; ".join(convictions) or (
            f"the solver says {self.solver.status} and the oracle {self.oracle.status},"
            " and neither is refuted"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "agreed": False,
            "direction": self.direction,
            "convicted": list(self.convictions),
            "summary": self.summary,
            "sides": {position.side: position.to_json() for position in (self.solver, self.oracle)},
        }

    def __str__(self) -> str:
        return "\n".join([self.summary, "", *self.solver.describe(), *self.oracle.describe()])


def against_oracle(
    record: Record, problem: Problem, said: Answer, options: Options, box_rule: BoxRule | None
) -> Record:
    """A reason is about the solver, so a convicted oracle is a defect and no refutation."""
    if record.reason in _UNCLEAR:
        return record
    if said.status is None or not said.status.needs_proof:
        detail = "it gives no status to set against enumeration; --claim supplies one"
        return record if record.reason else record.because(Reason.NO_CLAIM, detail)
    try:
        best = best_point(problem, (box_rule or derive_box)(problem))
    except Refusal as refusal:
        record = replace(record, oracle=REFUSED)
        return record if record.failure else record.because(Reason.UNSUPPORTED, str(refusal))
    optimum = None if best is None else Vector.exact([*map(mpq, best)])
    truth = Answer(Status.INFEASIBLE if optimum is None else Status.OPTIMAL, optimum)
    oracle = Position.of("oracle", problem, truth.status or said.status, optimum and optimum.values)
    solver = Position.of("solver", problem, said.status, _meant(said, record))
    direction = _direction(solver, oracle, record.outcome is Outcome.REFUTED)
    if direction is None:
        if record.reason in _UNPROVED:
            record = record.because(Reason.REFERENCE_AGREES, "the solver and the oracle agree")
        return replace(record, oracle=AGREED)
    verdicts: dict[str, Verdict | None] = {
        "solver": record.verdict,
        "oracle": judge_parsed(problem, truth, options._replace(gap="0", claim=None)),
    }
    convictions = {
        side: verdict.decisive
        for side, verdict in verdicts.items()
        if verdict is not None
        and verdict.decisive is not None
        and verdict.outcome is Outcome.REFUTED
    }
    settlement = Settlement(solver, oracle, direction, convictions)
    return replace(
        record,
        grounds=record.grounds if "solver" in convictions else Reason.REFERENCE_DISAGREES,
        detail=settlement.summary,
        symptom=direction,
        oracle=direction,
        settlement=settlement,
    )


def _meant(said: Answer, record: Record) -> list[mpq] | None:
    """Every column is an integer, so in a point that passed as feasible 2.9999999 means 3."""
    if said.point is None or record.verdict is None:
        return None
    passed = any(c.claim == "feasible" and c.reason is None for c in record.verdict.claims)
    return [nearest_integer(x) if passed else x for x in said.point.values]


def _direction(solver: Position, oracle: Position, is_refuted: bool) -> Direction | None:
    if solver.value is not None and oracle.value is not None:
        if solver.value != oracle.value:
            return Direction.UNDERSTATED if solver.value < oracle.value else Direction.OVERSTATED
        return Direction.OTHER_POINT if is_refuted else None
    says_infeasible = solver.status in (Status.INFEASIBLE, Status.INFEASIBLE_OR_UNBOUNDED)
    agrees = says_infeasible and oracle.point is None and not is_refuted
    return None if agrees else Direction.OTHER_STATUS

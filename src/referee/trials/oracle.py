"""Sets a linear answer against enumeration.

Neither side is trusted. Where they differ, the oracle's answer is judged as the solver's was, and
both points are substituted so that a person can follow the arithmetic.
"""

from dataclasses import replace
from typing import Final

from gmpy2 import mpq

from referee.judge.linear.answer import judge_parsed
from referee.judge.options import Options
from referee.linear.answer import Answer, Status, Vector
from referee.linear.numbers import nearest_integer
from referee.linear.problem import Problem
from referee.provers.enumeration import BoxRule, Refusal, best_point, derive_box
from referee.trials.record import AGREED, REFUSED, Record
from referee.trials.settlement import Direction, Position, Settlement
from referee.verdict import Outcome, Reason, Verdict

_UNPROVED: Final = (Reason.NO_EVIDENCE, Reason.TIME_LIMIT)
# It is then not known what the solver meant, so there is nothing to set against the oracle.
_UNCLEAR: Final = (Reason.AMBIGUOUS_CONVENTION, Reason.PRINTED_PRECISION, Reason.ROUNDED_DATA)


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

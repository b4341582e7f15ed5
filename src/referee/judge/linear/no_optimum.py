"""The rules for the statuses that say that there is no optimum."""

from contextlib import suppress
from math import inf
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear import rounding
from referee.judge.linear.allowances import may_widen
from referee.judge.linear.evidence import Proof, prove
from referee.judge.options import Options
from referee.linear.answer import Status
from referee.linear.problem import ONE, ZERO, Problem
from referee.linear.widening import Widening
from referee.verdict import VERIFIED, Grounds, Reason, Undecided

_FAR: Final = 10**9


class Ruling(NamedTuple):
    """`point` is the one that refutes `infeasible`, and `widening` the one that nearly does."""

    grounds: Grounds
    proof: Proof
    point: list[mpq] | None = None
    widening: Widening | None = None
    may_be_rounding: bool = False
    """Whether the search for a widened point was left unfinished."""


def rule_on_status(problem: Problem, status: Status, options: Options) -> Ruling:
    """Raises `Undecided` if a search shows nothing."""
    needs_point = status is not Status.UNBOUNDED
    proof = prove(problem, options, _any_point if needs_point else lambda _: -inf)
    facts = proof.facts
    if facts.infeasible:
        return _infeasible(problem, status, proof, options)
    if facts.point is not None and status is Status.INFEASIBLE:
        return _feasible(problem, proof, facts.point, options)
    if facts.point is not None and facts.ray is not None:
        return Ruling(VERIFIED, proof)
    if facts.bound is not None and (facts.point is not None or not needs_point):
        if facts.raised or (may_widen(problem, options) and rounding.fitting_ray(problem, options)):
            return Ruling(Reason.ROUNDED_DATA, proof)
        return Ruling(Reason.PROVEN_BOUNDED, proof)
    return Ruling(proof.unfinished()[0], proof)


def _any_point(best: mpq | None) -> float:
    return inf if best is None else -inf


def _infeasible(problem: Problem, status: Status, proof: Proof, options: Options) -> Ruling:
    if status is Status.UNBOUNDED:
        fit = rounding.fitting_point(problem, options)
        reason = Reason.PROVEN_INFEASIBLE if fit is None else Reason.ROUNDED_DATA
        return Ruling(reason, proof, widening=fit)
    with suppress(Undecided):
        fit = rounding.fitting_point(problem, rounding.briefly(options))
        return Ruling(VERIFIED if fit is None else Reason.ROUNDED_DATA, proof, widening=fit)
    return Ruling(VERIFIED, proof, may_be_rounding=True)


def _feasible(problem: Problem, proof: Proof, point: list[mpq], options: Options) -> Ruling:
    """Rows that are parallel but for their last digits meet very far away, which shows nothing."""
    extent = max(map(abs, point), default=ZERO)
    if extent > _FAR and may_widen(problem, options):
        radius = _FAR * _largest_number(problem)
        if extent > radius:
            nearby = prove(rounding.boxed(problem, radius), options, _any_point).facts.point
            if nearby is None:
                return Ruling(Reason.ROUNDED_DATA, proof)
            point = nearby
    return Ruling(Reason.FEASIBLE_POINT, proof, point)


def _largest_number(problem: Problem) -> mpq:
    numbers = [limit for each in problem.columns for limit in (each.lower, each.upper)]
    for row in problem.rows:
        numbers += (row.lower, row.upper, *row.terms.values())
    return max([ONE, *(abs(number) for number in numbers if number)])

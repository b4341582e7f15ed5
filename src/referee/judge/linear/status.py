"""The claims that a status makes, each judged by a search for evidence."""

from collections.abc import Iterator
from math import inf
from typing import Final, assert_never

from gmpy2 import mpq

from referee.judge.linear.evidence import Proof, prove
from referee.judge.linear.findings import assignments, by_certificate, by_point, why_infeasible
from referee.judge.linear.optimal import Optimality
from referee.judge.linear.prices import judge_prices
from referee.judge.options import Options
from referee.limits import TimeLimit
from referee.linear.answer import Answer, Status, Vector
from referee.linear.numbers import short_text, to_exact
from referee.linear.point import DEFAULT_TOLERANCE, is_feasible, objective_value
from referee.linear.problem import Problem
from referee.provers.linear.cases import improving_points
from referee.verdict import VERIFIED, Claim, Grounds, Reason, Undecided

_LP_GAP: Final = mpq(1, 100_000)
_MILP_GAP: Final = mpq(1, 10_000)


def judge_status(problem: Problem, answer: Answer, options: Options, feasible: bool) -> list[Claim]:
    """`feasible` says whether the answer's point has passed the tolerance."""
    status = answer.status
    match status:
        case Status.OPTIMAL:
            if answer.point is None or not feasible:
                return [Claim(status, Reason.NO_EVIDENCE, "not judged without a feasible point")]
            return _optimal_and_prices(problem, answer, answer.point, options)
        case Status.INFEASIBLE | Status.UNBOUNDED | Status.INFEASIBLE_OR_UNBOUNDED:
            try:
                return [_no_optimum(problem, status, options)]
            except Undecided as error:
                return [_undecided(status, error)]
        case Status.STOPPED | Status.UNKNOWN | None:
            return []
        case unexpected:
            assert_never(unexpected)


def _undecided(status: Status, error: Undecided) -> Claim:
    return Claim(status, error.reason or Reason.NO_EVIDENCE, str(error))


def _optimal_and_prices(
    problem: Problem, answer: Answer, point: Vector, options: Options
) -> list[Claim]:
    default = _LP_GAP if problem.is_plain_lp() else _MILP_GAP
    gap = default if options.gap is None else to_exact(options.gap)
    try:
        claims = [_optimal(problem, Optimality(problem, answer, point, gap), options)]
    except Undecided as error:
        claims = [_undecided(Status.OPTIMAL, error)]
    if answer.duals is not None and problem.is_plain_lp():
        tolerance = DEFAULT_TOLERANCE if options.tolerance is None else to_exact(options.tolerance)
        is_beaten = claims[0].reason is Reason.BETTER_POINT
        prices = answer.duals, answer.reduced_costs
        claims.append(judge_prices(problem, point, *prices, tolerance, gap, is_beaten))
    return claims


def _optimal(problem: Problem, optimality: Optimality, options: Options) -> Claim:
    if not problem.extensions():
        return optimality.judge(options)
    refutation = None
    for point in _points_by_cases(problem, options):
        if (claim := optimality.refutation_by(point)) is not None:
            refutation = claim
    if refutation is None:
        raise _unsupported(problem, "no better point was found")
    return refutation


def _points_by_cases(problem: Problem, options: Options) -> Iterator[list[mpq]]:
    """Ever better points of a problem that VIPR cannot state, each of them checked."""
    if problem.products or any(row.products for row in problem.rows):
        raise Undecided("there are no proofs for quadratic terms", Reason.UNSUPPORTED)
    try:
        for point in improving_points(problem.copy(), options.search_deadline()):
            if is_feasible(problem, point):
                yield point
    except TimeLimit:
        # More time would not make the claim provable, so it stays unsupported.
        return


def _unsupported(problem: Problem, finding: str) -> Undecided:
    message = f"{finding}, and there are no proofs for {' or '.join(problem.extensions())}"
    return Undecided(message, Reason.UNSUPPORTED)


def _no_optimum(problem: Problem, status: Status, options: Options) -> Claim:
    if problem.extensions() and status is Status.INFEASIBLE:
        for point in _points_by_cases(problem, options):
            return _feasible_point(problem, point, [])
        raise _unsupported(problem, "no feasible point was found")
    needs_point = status is not Status.UNBOUNDED
    proof = prove(problem, options, lambda best: inf if needs_point and best is None else -inf)
    facts = proof.facts
    if facts.infeasible:
        reason: Grounds = VERIFIED if needs_point else Reason.PROVEN_INFEASIBLE
        return by_certificate(status, reason, why_infeasible(problem, proof), problem, proof)
    if facts.point is not None and status is Status.INFEASIBLE:
        return _feasible_point(problem, facts.point, _what_is_true(proof))
    if facts.point is not None and facts.ray is not None:
        summary = f"a feasible point improves for ever along {assignments(problem, facts.ray)}"
        details = [f"the point: {assignments(problem, facts.point)}"]
        return by_certificate(status, VERIFIED, summary, problem, proof, details)
    if facts.bound is not None and (facts.point is not None or not needs_point):
        summary = f"no point is better than {short_text(facts.bound)}"
        details = [] if facts.point is None else [_reaches(problem, facts.point)]
        return by_certificate(status, Reason.PROVEN_BOUNDED, summary, problem, proof, details)
    reason, summary = proof.unfinished()
    return Claim(status, reason, summary)


def _reaches(problem: Problem, point: list[mpq]) -> str:
    value = short_text(objective_value(problem, point))
    return f"a feasible point reaches {value}: {assignments(problem, point)}"


def _feasible_point(problem: Problem, point: list[mpq], notes: list[str]) -> Claim:
    summary = _reaches(problem, point)
    return by_point(Status.INFEASIBLE, Reason.FEASIBLE_POINT, summary, problem, point, notes)


def _what_is_true(proof: Proof) -> list[str]:
    if proof.status is Status.UNBOUNDED:
        return ["the problem is unbounded"]
    return ["that point is optimal"] if proof.status is Status.OPTIMAL else []

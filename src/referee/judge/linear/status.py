"""The claims that a status makes: each is ruled on, and then put into words."""

from typing import assert_never

from referee.judge.linear.allowances import Gap, gap_of, may_widen, tolerance_of
from referee.judge.options import Options
from referee.linear.answer import Answer, Status, Vector
from referee.linear.problem import Problem
from referee.verdict import VERIFIED, Claim, Reason, Undecided


def judge_status(problem: Problem, answer: Answer, options: Options, feasible: bool) -> list[Claim]:
    """`feasible` says whether the answer's point has passed the tolerance."""
    status = answer.status
    if status is not None and status is not Status.INFEASIBLE and problem.later_objectives:
        summary = "there are no proofs for a problem with several objectives"
        return [Claim(status, Reason.UNSUPPORTED, summary)]
    match status:
        case Status.OPTIMAL:
            if answer.point is None or not feasible:
                return [Claim(status, Reason.NO_EVIDENCE, "not judged without a feasible point")]
            return _optimal_and_prices(problem, answer, answer.point, options)
        case Status.INFEASIBLE | Status.UNBOUNDED | Status.INFEASIBLE_OR_UNBOUNDED:
            from referee.judge.linear.no_optimum import rule_on_status
            from referee.judge.linear.wording.no_optimum import status_claim

            try:
                return [status_claim(problem, status, rule_on_status(problem, status, options))]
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
    gap = gap_of(problem, answer, point.values, options)
    try:
        optimal = _optimal(problem, answer, point, gap, options)
    except Undecided as error:
        optimal = _undecided(Status.OPTIMAL, error)
    if answer.duals is None or not problem.is_plain_lp():
        return [optimal]
    from referee.judge.linear.prices import rule_on_prices
    from referee.judge.linear.wording.prices import prices_claim

    is_beaten = optimal.reason is Reason.BETTER_POINT
    prices = answer.duals, answer.reduced_costs
    ruling = rule_on_prices(problem, point, *prices, tolerance_of(options), gap, is_beaten)
    return [optimal, prices_claim(ruling)]


def _optimal(problem: Problem, answer: Answer, point: Vector, gap: Gap, options: Options) -> Claim:
    from referee.judge.linear.optimal import Optimality, flattered_plan
    from referee.judge.linear.wording.optimal import optimal_claim

    rules = Optimality
    if may_widen(problem, options):
        from referee.judge.linear.rounded_optimal import RoundedOptimality

        rules = RoundedOptimality
    tolerance = tolerance_of(options)
    ruling = rules(problem, answer, point, gap, options).rule()
    if ruling.grounds is VERIFIED and (plan := flattered_plan(problem, point, tolerance, gap)):
        point, answer = plan, answer._replace(objective=None)
        ruling = rules(problem, answer, point, gap, options).rule()
    return optimal_claim(problem, answer, point, tolerance, ruling)

"""Words for `infeasible`, `unbounded` and `infeasible-or-unbounded`."""

from gmpy2 import mpq

from referee.judge.linear.findings import (
    assignments,
    by_certificate,
    by_point,
    why_infeasible,
    widening_facts,
    widening_text,
)
from referee.judge.linear.no_optimum import Ruling
from referee.judge.linear.wording.phrases import pointer
from referee.linear.answer import Status
from referee.linear.numbers import short_text
from referee.linear.point import objective_value
from referee.linear.problem import Problem
from referee.verdict import VERIFIED, Claim, Reason


def status_claim(problem: Problem, status: Status, ruling: Ruling) -> Claim:
    grounds, proof, facts = ruling.grounds, ruling.proof, ruling.proof.facts
    if facts.infeasible:
        return _infeasible(problem, status, ruling)
    if ruling.point is not None:
        return _feasible(problem, ruling, ruling.point)
    if grounds is VERIFIED and facts.point is not None and facts.ray is not None:
        summary = f"a feasible point improves for ever along {assignments(problem, facts.ray)}"
        details = [
            f"the point: {assignments(problem, facts.point)}",
            pointer("what limit it lacks"),
        ]
        scope = "the problem is unbounded"
        return by_certificate(status, grounds, summary, problem, proof, details, scope=scope)
    if grounds is Reason.ROUNDED_DATA and status is Status.INFEASIBLE:
        summary = "there are exact points, but so far out that the data's last digits make them"
        return Claim(status, grounds, summary, scope="feasible only by the rounding of the data")
    if grounds in (Reason.PROVEN_BOUNDED, Reason.ROUNDED_DATA) and facts.bound is not None:
        summary = scope = f"no point is better than {short_text(facts.bound)}"
        details = [] if facts.point is None else [_reaches(problem, facts.point)]
        if grounds is Reason.ROUNDED_DATA:
            scope = "bounded only by the rounding of the data"
        return by_certificate(status, grounds, summary, problem, proof, details, scope=scope)
    return Claim(status, grounds, proof.unfinished()[1])


def _infeasible(problem: Problem, status: Status, ruling: Ruling) -> Claim:
    summary = why_infeasible(problem, ruling.proof)
    details, facts = [pointer("the conflict, and the least change that mends it")], {}
    scope = "" if ruling.grounds is not VERIFIED else "the problem is infeasible"
    if ruling.widening:
        summary = f"exactly, {summary}"
        details = [f"a point fits with a widening of {widening_text(problem, ruling.widening)}"]
        facts = widening_facts(problem, ruling.widening)
        scope = "infeasible only by the rounding of the data"
    elif ruling.may_be_rounding:
        scope = "exactly infeasible; whether only by the rounding of the data is not known"
    proof = ruling.proof
    return by_certificate(status, ruling.grounds, summary, problem, proof, details, facts, scope)


def _feasible(problem: Problem, ruling: Ruling, point: list[mpq]) -> Claim:
    notes, facts = [], {}
    if ruling.proof.status is Status.UNBOUNDED:
        notes, facts = ["the problem is unbounded"], {"unbounded": True}
    elif ruling.proof.status is Status.OPTIMAL and point is ruling.proof.facts.point:
        notes = ["that point is optimal"]
    summary = _reaches(problem, point)
    return by_point(Status.INFEASIBLE, Reason.FEASIBLE_POINT, summary, problem, point, notes, facts)


def _reaches(problem: Problem, point: list[mpq]) -> str:
    value = short_text(objective_value(problem, point))
    return f"a feasible point reaches {value}: {assignments(problem, point)}"

"""A verdict with what lets a reader follow it: the marked lines, the plan, slacks and prices."""

import os
from datetime import UTC, datetime
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.solve import solve_problem
from referee.judge.options import Family, Options, family_of
from referee.limits import TimeLimit
from referee.linear.answer import Answer
from referee.linear.numbers import to_exact
from referee.linear.point import violations
from referee.linear.problem import ZERO, Problem
from referee.linear.read import read_answer, read_problem
from referee.linear.violation import Kind
from referee.source import Source
from referee.verdict import Outcome, Reason, Undecided, Verdict
from referee.web.listing import Listing, listings
from referee.web.pages import page
from referee.web.plan import Plan, Prices, exact_prices, plan_of, relaxation_of

_BY_A_POINT: Final = (Reason.BETTER_POINT, Reason.FEASIBLE_POINT)
_DECLARED_ON_THEIR_LINE: Final = (Kind.ROW, Kind.ROUNDED_ROW, Kind.SOS)


class Exhibits(NamedTuple):
    listings: list[Listing]
    plan: Plan | None = None
    note: str = ""


def answer_html(problem: Source, answer: Source, verdict: Verdict, options: Options) -> str:
    return page(
        "answer.html",
        styles=["verdict.css"],
        problem=os.path.basename(problem.name),
        answer=os.path.basename(answer.name),
        time=datetime.now(UTC),
        verdict=verdict,
        exhibits=exhibits(problem, answer, verdict, options),
    )


def exhibits(problem: Source, answer: Source, verdict: Verdict, options: Options) -> Exhibits:
    try:
        if family_of(problem) is Family.LINEAR:
            return _linear(problem, answer, verdict, options)
        facts = [claim.facts for claim in verdict.claims if claim.reason is not None]
        return Exhibits(
            listings(problem, [each.get("line", 0) for each in facts])
            + listings(answer, [each.get("answer_line", 0) for each in facts])
        )
    except (TimeLimit, MemoryError):
        return Exhibits([], note="The files are not shown: a limit was reached in reading them.")


def _linear(source: Source, answer: Source, verdict: Verdict, options: Options) -> Exhibits:
    problem = read_problem(source)
    said = read_answer(answer, problem)
    claims = {claim.claim: claim for claim in verdict.claims}
    rival = _rival(problem, verdict)
    if "feasible" not in claims or said.point is None:
        conflict = {name for claim in verdict.claims for name in claim.facts.get("conflict", ())}
        marked = listings(source, [row.line for row in problem.rows if row.name in conflict])
        if rival is None:
            return Exhibits(marked)
        return Exhibits(marked, plan_of("A feasible plan", problem, list(rival.values())))
    point, broken = said.point.values, []
    if claims["feasible"].reason is Reason.VIOLATED_CONSTRAINT:
        tolerance = to_exact(claims["feasible"].facts["tolerance"])
        broken = violations(problem, said.point, tolerance)
    prices = _prices(problem, said, verdict, options)
    if rival is not None:
        prices = prices._replace(of_columns={"Better plan": rival, **prices.of_columns})
    marks = [each.line for each in broken if each.kind in _DECLARED_ON_THEIR_LINE]
    plan = plan_of("The solver's plan", problem, point, prices, broken)
    return Exhibits(listings(source, marks), plan)


def _rival(problem: Problem, verdict: Verdict) -> dict[str, mpq] | None:
    """The point that refutes the answer's status."""
    for claim in verdict.claims:
        if claim.reason in _BY_A_POINT:
            values = claim.facts["point"]
            return {c.name: to_exact(values.get(c.name, ZERO)) for c in problem.columns}
    return None


def _prices(problem: Problem, said: Answer, verdict: Verdict, options: Options) -> Prices:
    """The solver's own, if it printed any; or else exact ones, which take a search."""
    if said.duals is not None and problem.is_plain_lp():
        outcomes = [claim.outcome for claim in verdict.claims if claim.claim == "prices"]
        printed = dict(zip((row.name for row in problem.rows), said.duals.values, strict=True))
        costs = {}
        if said.reduced_costs is not None:
            names = (column.name for column in problem.columns)
            costs = {"Reduced cost": dict(zip(names, said.reduced_costs.values, strict=True))}
        standing = outcomes[0] if outcomes else "not checked"
        return Prices({"Price": printed}, costs, f"These prices are the solver's own: {standing}.")
    if not options.prove:
        return Prices(about="The answer has no prices, and no search for them was made.")
    try:
        optimum = solve_problem(relaxation_of(problem), options)
    except Undecided as undecided:
        return Prices(about=f"No prices were found: {undecided}.")
    if optimum.objective is None:
        which = "relaxation" if problem.has_integers() else "problem"
        return Prices(about=f"There are no prices, since the {which} is {optimum.status}.")
    prices = exact_prices(optimum)
    if problem.has_integers():
        about = "An integer plan has no prices. These are exact for the relaxation: a guide only."
        return Prices({"Relaxed price": prices.of_rows["Price"]}, about=about)
    is_optimal = any(c.claim == "optimal" and c.outcome is Outcome.VERIFIED for c in verdict.claims)
    about = "These prices are Referee's own, and exact at the optimum"
    about += "." if is_optimal else ", which this plan was not shown to be."
    return prices._replace(about=about)

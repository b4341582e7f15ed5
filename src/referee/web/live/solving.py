"""A model solved for the page: the relaxation beside the integer plan."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.judge.linear.solve import solve_problem
from referee.judge.options import Family, Options, family_of
from referee.judge.solve import solve_source
from referee.linear.answer import Status
from referee.linear.problem import Problem
from referee.linear.read import read_problem
from referee.source import Source
from referee.verdict import Undecided
from referee.web.listing import Listing, listings
from referee.web.plan import Plan, Prices, exact_prices, exact_values, plan_of, relaxation_of


class Side(NamedTuple):
    title: str
    status: str
    summary: str
    plan: Plan | None = None
    listings: Sequence[Listing] = ()
    printed: str = ""
    warnings: Sequence[str] = ()


def solved(source: Source, options: Options) -> list[Side]:
    if family_of(source) is Family.SMT:
        return [_smt(source, options)]
    problem = read_problem(source)
    if not problem.has_integers():
        sides = [_linear("Plan", source, problem, options)]
    else:
        sides = [
            _linear("Relaxation", source, relaxation_of(problem), options),
            _linear("Integer plan", source, problem, options),
        ]
    return [*sides[:-1], sides[-1]._replace(warnings=problem.warnings)]


def _smt(source: Source, options: Options) -> Side:
    try:
        solution = solve_source(source, options)
    except Undecided as undecided:
        return Side("Answer", "undecided", str(undecided))
    return Side("Answer", solution.status, "with checked evidence", printed=str(solution))


def _linear(title: str, source: Source, problem: Problem, options: Options) -> Side:
    try:
        solution = solve_problem(problem, options)
    except Undecided as undecided:
        return Side(title, "undecided", str(undecided))
    if solution.status == Status.INFEASIBLE:
        marks = [row.line for row in problem.rows if row.name in solution.conflict]
        why = str(solution).partition("\n")[0].removeprefix("INFEASIBLE").strip()
        return Side(title, solution.status, why, listings=listings(source, marks))
    summary = "proved with a gap of 0"
    if solution.status == Status.UNBOUNDED:
        summary = "this plan improves for ever as the ray is added to it"
        prices = Prices(of_columns={"Ray": exact_values(solution.ray)})
    elif problem.has_integers():
        prices = Prices(about="An integer plan has no prices; those of the relaxation are a guide.")
    else:
        prices = exact_prices(solution)
    point = list(exact_values(solution.values).values())
    return Side(title, solution.status, summary, plan_of(title, problem, point, prices))

"""Solves a linear problem, and sets out the checked result."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import inf
from typing import Any, Final

from gmpy2 import mpq

from referee.judge.linear.evidence import Proof, prove
from referee.judge.linear.explain.conflict import conflict_of, rounding_only
from referee.judge.linear.explain.variants import share
from referee.judge.linear.explain.wording import conflict_part, rounding_text
from referee.judge.linear.findings import numbers, widening_facts
from referee.judge.linear.tables import aligned, exact
from referee.judge.options import Options
from referee.judge.solution import Solution, Unfinished
from referee.linear.numbers import exact_text
from referee.linear.problem import ONE, ZERO, Problem
from referee.linear.vipr.rounding import can_be_raised
from referee.linear.vipr.sums import value_at, without_long_denominators
from referee.verdict import Undecided

Table = dict[str, mpq]

_CLOSE: Final = mpq(1, 10**6)


def solve_problem(problem: Problem, options: Options) -> Solution:
    end = options.search_deadline()
    proof = prove(problem, options)
    facts = proof.facts
    if facts.infeasible:
        return _infeasible(problem, proof, options._replace(deadline=end))
    if proof.concave and can_be_raised(problem.products):
        raise _unfinished(problem, _to_rounding(problem, proof, options._replace(deadline=end)))
    if proof.status is None or facts.point is None or facts.value is None:
        raise _unfinished(problem, proof)
    if facts.ray is not None:
        return _unbounded(problem, proof, facts.point, facts.ray)
    return _optimal(problem, proof, facts.point, facts.value)


def _to_rounding(problem: Problem, exact: Proof, options: Options) -> Proof:
    """A singular covariance matrix is seldom exactly convex, and its user still wants a bound."""

    def goal(best: mpq | None) -> mpq | float:
        return inf if best is None else best - _CLOSE * (abs(best) + _CLOSE)

    with suppress(Undecided):
        near = prove(problem, options, goal, exact.facts.point)
        if near.facts.raised and near.facts.point is not None:
            return near
    return exact


def _unfinished(problem: Problem, proof: Proof) -> Unfinished:
    facts = proof.facts
    reason, message = proof.unfinished()
    value, bound = facts.value, facts.bound
    # As `--json` defines it. In words it would flatter an objective below 1.
    gap = None if value is None or bound is None else abs(value - bound) / max(ONE, abs(value))
    proved: dict[str, Any] = numbers(objective=value, bound=bound, gap=gap)
    shown = {}
    if facts.point is not None:
        values = _by_column(problem, facts.point)
        proved["values"] = {name: exact_text(each) for name, each in values.items()}
        shown["column"] = {"best so far": values}
    so_far = Solution(
        "undecided",
        partial(_report, f"UNDECIDED  {reason}: {message}", shown, problem.warnings),
        facts={"reason": reason, "message": message, "so_far": proved},
        certificate=proof.certificate if proved else None,
        warnings=problem.warnings,
    )
    return Unfinished(message, reason, so_far)


def _infeasible(problem: Problem, proof: Proof, options: Options) -> Solution:
    # Narrowing can take all that it gets, and `rounding_only` needs time too.
    conflict = conflict_of(problem, proof.facts, share(options, 2 / 3))
    part = conflict_part(problem, conflict, set())
    names = dict.fromkeys((row["kind"] == "bound", str(row["name"])) for row in part.table)
    rows = [name for is_bound, name in names if not is_bound]
    columns = [name for is_bound, name in names if is_bound]
    facts: dict[str, Any] = {"irreducible": part.is_complete}
    facts |= {"conflicting_bounds": columns} if columns else {}
    warnings = list(problem.warnings)
    if fit := rounding_only(problem, conflict, options):
        warnings.append(rounding_text(problem, fit))
        facts |= widening_facts(problem, fit)
    headline = "INFEASIBLE  to the last digit only; " if fit else "INFEASIBLE  "
    text = f"{headline}{part}\n\n`referee explain` finds the smallest change that mends it"
    return Solution(
        "infeasible",
        _report(text, {}, warnings),
        conflict=rows,
        facts=facts,
        certificate=proof.certificate,
        warnings=warnings,
    )


def _unbounded(problem: Problem, proof: Proof, point: list[mpq], ray: list[mpq]) -> Solution:
    values, rates = _by_column(problem, point), _by_column(problem, ray)
    headline = "UNBOUNDED  the plan stays feasible and improves each time the ray is added to it"
    return Solution(
        "unbounded",
        partial(_report, headline, {"column": {"value": values, "ray": rates}}, problem.warnings),
        values=values,
        tables={"ray": rates},
        certificate=proof.certificate,
        warnings=problem.warnings,
    )


def _optimal(problem: Problem, proof: Proof, point: list[mpq], objective: mpq) -> Solution:
    values = _by_column(problem, point)
    slacks = _slacks(problem, point)
    tables = {"slacks": slacks}
    shown = {"column": {"value": values}, "row": {"slack": slacks}}
    if problem.is_plain_lp():
        weights = [ZERO] * (len(problem.columns) + len(problem.rows))
        for owner, multiplier in proof.facts.multipliers:
            weights[owner] += multiplier
        rows = zip(problem.rows, weights[len(point) :], strict=True)
        prices = {row.name: price for row, price in rows if row.name in slacks}
        reduced_costs = _by_column(problem, weights[: len(point)])
        tables["prices"] = shown["row"]["shadow price"] = prices
        tables["reduced_costs"] = shown["column"]["reduced cost"] = reduced_costs
    headline = f"OPTIMAL  objective {exact(objective)}, proved with a gap of 0"
    return Solution(
        "optimal",
        partial(_report, headline, shown, problem.warnings),
        objective=objective,
        values=values,
        tables=tables,
        certificate=proof.certificate,
        warnings=problem.warnings,
    )


def _by_column(problem: Problem, values: list[mpq]) -> Table:
    own = problem.columns[: problem.own_columns()]
    return {column.name: value for column, value in zip(own, values, strict=False)}


def _slacks(problem: Problem, point: list[mpq]) -> Table:
    """The distance of each row from its nearer side. A free or conditional row has none."""
    scaled, scale = without_long_denominators(point)
    slacks = {}
    for row in problem.rows[: problem.own_rows()]:
        sides = [scale * side for side in (row.lower, row.upper) if side is not None]
        if sides and row.indicator is None:
            value = sides[0] if row.lower == row.upper else value_at(row.terms, scaled)
            slacks[row.name] = min(abs(value - side) for side in sides) / scale
    return slacks


def _report(headline: str, tables: dict[str, dict[str, Table]], warnings: Sequence[str]) -> str:
    parts = [headline, *(_aligned(heading, columns) for heading, columns in tables.items())]
    parts.append("\n".join(f"note: {warning}" for warning in warnings))
    return "\n\n".join(filter(None, parts))


def _aligned(heading: str, columns: dict[str, Table]) -> str:
    names = next(iter(columns.values()))
    return aligned([heading, *columns], ([n, *(t[n] for t in columns.values())] for n in names))

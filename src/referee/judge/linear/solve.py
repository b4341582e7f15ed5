"""Solves a linear problem, and sets out the checked result."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Final

from gmpy2 import mpq

from referee.judge.linear.evidence import Proof, prove
from referee.judge.linear.findings import conflict, numbers, why_infeasible
from referee.judge.options import Options
from referee.judge.solution import Solution, Unfinished
from referee.linear.numbers import decimal_text, exact_text, short_text
from referee.linear.problem import ZERO, Problem
from referee.linear.vipr.sums import value_at, without_long_denominators

# In a table, a fraction with a longer denominator is rounded.
_TOO_LONG: Final = 10**30
_ROUNDED: Final = "~"

Table = dict[str, mpq]


def solve_problem(problem: Problem, options: Options) -> Solution:
    proof = prove(problem, options)
    facts = proof.facts
    if facts.infeasible:
        return _infeasible(problem, proof)
    if proof.status is None or facts.point is None or facts.value is None:
        raise _unfinished(problem, proof)
    if facts.ray is not None:
        return _unbounded(problem, proof, facts.point, facts.ray)
    return _optimal(problem, proof, facts.point, facts.value)


def _unfinished(problem: Problem, proof: Proof) -> Unfinished:
    facts = proof.facts
    reason, message = proof.unfinished()
    proved: dict[str, Any] = numbers(objective=facts.value, bound=facts.bound, gap=proof.gap)
    shown = {}
    if facts.point is not None:
        values = _by_column(problem, facts.point)
        proved["values"] = {name: exact_text(value) for name, value in values.items()}
        shown["column"] = {"best so far": values}
    so_far = Solution(
        "undecided",
        partial(_report, f"UNDECIDED  {reason}: {message}", shown, problem.warnings),
        facts={"reason": reason, "message": message, "so_far": proved},
        certificate=proof.certificate if proved else None,
        warnings=problem.warnings,
    )
    return Unfinished(message, reason, so_far)


def _infeasible(problem: Problem, proof: Proof) -> Solution:
    rows, columns = conflict(problem, proof)
    parts = [f"INFEASIBLE  {why_infeasible(problem, proof)}"]
    for title, names in (("rows in conflict", rows), ("columns whose bounds take part", columns)):
        if names:
            parts.append("\n  ".join([title, *names]))
    return Solution(
        "infeasible",
        _report("\n\n".join(parts), {}, problem.warnings),
        conflict=rows,
        facts={"conflicting_bounds": columns} if columns else {},
        certificate=proof.certificate,
        warnings=problem.warnings,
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
    if not problem.has_integers():
        weights = [ZERO] * (len(problem.columns) + len(problem.rows))
        for owner, multiplier in proof.facts.multipliers:
            weights[owner] += multiplier
        rows = zip(problem.rows, weights[len(point) :], strict=True)
        prices = {row.name: price for row, price in rows if row.name in slacks}
        reduced_costs = _by_column(problem, weights[: len(point)])
        tables["prices"] = shown["row"]["shadow price"] = prices
        tables["reduced_costs"] = shown["column"]["reduced cost"] = reduced_costs
    headline = f"OPTIMAL  objective {_exact(objective)}, proved with a gap of 0"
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
    return {column.name: value for column, value in zip(problem.columns, values, strict=True)}


def _slacks(problem: Problem, point: list[mpq]) -> Table:
    """The distance of each row from its nearer side. A row without a side has none."""
    scaled, scale = without_long_denominators(point)
    slacks = {}
    for row in problem.rows:
        sides = [scale * side for side in (row.lower, row.upper) if side is not None]
        if sides:
            value = sides[0] if row.lower == row.upper else value_at(row.terms, scaled)
            slacks[row.name] = min(abs(value - side) for side in sides) / scale
    return slacks


def _exact(value: mpq) -> str:
    if value.is_integer():
        return exact_text(value)
    return decimal_text(value) or f"{exact_text(value)} ({short_text(value)})"


def _cell(value: mpq) -> str:
    return _exact(value) if value.denominator < _TOO_LONG else _ROUNDED + short_text(value)


def _report(headline: str, tables: dict[str, dict[str, Table]], warnings: Sequence[str]) -> str:
    parts = [headline, *(_aligned(heading, columns) for heading, columns in tables.items())]
    parts.append("\n".join(f"note: {warning}" for warning in warnings))
    return "\n\n".join(filter(None, parts))


def _aligned(heading: str, columns: dict[str, Table]) -> str:
    names = next(iter(columns.values()))
    if not names:
        return ""
    cells = [[heading, *names], *([t, *map(_cell, table.values())] for t, table in columns.items())]
    widths = [max(map(len, column)) for column in cells]
    rows = zip(*cells, strict=True)
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if any(cell.startswith(_ROUNDED) for column in cells[1:] for cell in column):
        lines.append(f"  {_ROUNDED} marks a rounded number; --json has every digit")
    return "\n".join(lines)

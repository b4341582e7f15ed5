"""Solves a linear problem, and sets out the checked result."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Final

from gmpy2 import mpq

from referee.judge.linear.evidence import Proof, prove
from referee.judge.linear.findings import conflict, why_infeasible
from referee.judge.options import Options
from referee.judge.solution import Solution
from referee.linear.numbers import decimal_text, exact_text, short_text
from referee.linear.problem import ZERO, Problem
from referee.linear.vipr.rules import value_at
from referee.verdict import Undecided

# In a table, a longer fraction is rounded.
_WIDEST_NUMBER: Final = 60
_TOO_LONG: Final = 10 ** (_WIDEST_NUMBER // 2)
_ROUNDED: Final = "~"

Table = dict[str, mpq]


def solve_problem(problem: Problem, options: Options) -> Solution:
    proof = prove(problem, options)
    facts = proof.facts
    if facts.infeasible:
        return _infeasible(problem, proof)
    if proof.status is None or facts.point is None or facts.value is None:
        reason, message = proof.unfinished()
        raise Undecided(message, reason)
    if facts.ray is not None:
        return _unbounded(problem, proof, facts.point, facts.ray)
    return _optimal(problem, proof, facts.point, facts.value)


def _infeasible(problem: Problem, proof: Proof) -> Solution:
    rows, columns = conflict(problem, proof)
    lines = [f"INFEASIBLE  {why_infeasible(problem, proof)}"]
    if rows:
        lines += ["", "rows in conflict", *(f"  {name}" for name in rows)]
    return Solution(
        "infeasible",
        _with_notes(lines, problem.warnings),
        conflict=rows,
        facts={"conflicting_bounds": columns} if columns else {},
        certificate=proof.certificate,
        warnings=problem.warnings,
    )


def _unbounded(problem: Problem, proof: Proof, point: list[mpq], ray: list[mpq]) -> Solution:
    values, rates = _by_column(problem, point), _by_column(problem, ray)
    headline = "UNBOUNDED  the plan stays feasible and improves each time the ray is added to it"
    lines = [headline, *_table("column", {"value": values, "ray": rates})]
    return Solution(
        "unbounded",
        _with_notes(lines, problem.warnings),
        values=_fractions(values),
        ray=_fractions(rates),
        certificate=proof.certificate,
        warnings=problem.warnings,
    )


def _optimal(problem: Problem, proof: Proof, point: list[mpq], objective: mpq) -> Solution:
    values = _by_column(problem, point)
    slacks = _slacks(problem, point)
    prices: Table = {}
    reduced_costs: Table = {}
    if not problem.has_integers():
        weights = [ZERO] * (len(problem.columns) + len(problem.rows))
        for owner, multiplier in proof.facts.multipliers:
            weights[owner] += multiplier
        reduced_costs = _by_column(problem, weights[: len(point)])
        rows = zip(problem.rows, weights[len(point) :], strict=True)
        prices = {row.name: price for row, price in rows if row.name in slacks}
    lines = [
        f"OPTIMAL  objective {_exact(objective)}, proved with a gap of 0",
        *_table("column", {"value": values, "reduced cost": reduced_costs}),
        *_table("row", {"slack": slacks, "shadow price": prices}),
    ]
    return Solution(
        "optimal",
        _with_notes(lines, problem.warnings),
        objective=_fraction(objective),
        values=_fractions(values),
        slacks=_fractions(slacks),
        prices=_fractions(prices),
        reduced_costs=_fractions(reduced_costs),
        certificate=proof.certificate,
        warnings=problem.warnings,
    )


def _by_column(problem: Problem, values: list[mpq]) -> Table:
    return {column.name: value for column, value in zip(problem.columns, values, strict=True)}


def _slacks(problem: Problem, point: list[mpq]) -> Table:
    """The distance of each row from its nearer side. A row without a side has none."""
    slacks = {}
    for row in problem.rows:
        sides = [side for side in (row.lower, row.upper) if side is not None]
        if sides:
            value = sides[0] if row.lower == row.upper else value_at(row.terms, point)
            slacks[row.name] = min(abs(value - side) for side in sides)
    return slacks


def _fraction(value: mpq) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def _fractions(table: Table) -> dict[str, Fraction]:
    zero = Fraction(0)
    return {name: _fraction(value) if value else zero for name, value in table.items()}


def _exact(value: mpq) -> str:
    if value.is_integer():
        return exact_text(value)
    return decimal_text(value) or f"{exact_text(value)} ({short_text(value)})"


def _cell(value: mpq) -> str:
    return _exact(value) if value.denominator < _TOO_LONG else _ROUNDED + short_text(value)


def _table(heading: str, columns: dict[str, Table]) -> list[str]:
    """A blank line, then aligned lines. Empty columns are left out."""
    shown = {title: table for title, table in columns.items() if table}
    if not shown:
        return []
    names = next(iter(shown.values()))
    cells = [[heading, *names], *([t, *map(_cell, table.values())] for t, table in shown.items())]
    widths = [max(map(len, column)) for column in cells]
    rows = zip(*cells, strict=True)
    lines = ["", *("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)]
    if any(cell.startswith(_ROUNDED) for column in cells[1:] for cell in column):
        lines.append(f"  {_ROUNDED} marks a rounded number; --json has every digit")
    return lines


def _with_notes(lines: list[str], warnings: Sequence[str]) -> str:
    notes = ["", *(f"note: {warning}" for warning in warnings)] if warnings else []
    return "\n".join([*lines, *notes])

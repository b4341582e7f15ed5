"""Puts an optimum's binding rows, prices and ranges into words and tables."""

from gmpy2 import mpq

from referee.judge.explanation import Part
from referee.judge.linear.explain.ranges import End
from referee.judge.linear.explain.sensitivity import Sensitivity
from referee.judge.linear.explain.wording import Table
from referee.judge.linear.findings import listing
from referee.judge.linear.tables import Cell
from referee.linear.point import activity
from referee.linear.problem import ZERO, Problem
from referee.verdict.words import plural


def price_parts(problem: Problem, found: Sensitivity) -> list[Part]:
    optimum = found.optimum
    binding = [row for row in found.rows if optimum.binds(row)]
    rows: Table = [
        {
            "row": optimum.items[row].name,
            "value": optimum.values[row],
            "limit": optimum.limit(row),
            "binds": "yes" if optimum.binds(row) else "no",
            "price": optimum.prices.get(row, ZERO),
            **_range(found, row, optimum.limit(row), "limit"),
        }
        for row in sorted(found.rows, key=lambda row: not optimum.binds(row))
    ]
    columns: Table = [
        {
            "column": column.name,
            "value": optimum.values[j],
            "cost": column.cost,
            "reduced_cost": optimum.prices.get(j, ZERO),
            **_range(found, j, column.cost, "cost"),
        }
        for j, column in enumerate(problem.columns[: problem.own_columns()])
    ]
    prices = (
        f"{len(binding):,} of {plural(len(found.rows), 'row')} bind; a price is what one"
        " more unit of the limit adds to the objective, while that limit stays in its range"
    )
    costs = "this plan stays optimal while one cost moves within its range"
    notes = (
        ["the optimum has ties, so a range may go on past its ends"] if found.may_be_wider else []
    )
    if not found.is_complete:
        notes.append("a limit stopped the work, so some ranges are missing")
    return [
        Part("prices", prices, rows, found.is_complete),
        *_ties(found),
        Part("costs", costs, columns, found.is_complete, notes=notes),
    ]


def _range(found: Sensitivity, owner: int, centre: End, noun: str) -> dict[str, Cell]:
    shifts = found.shifts.get(owner, (None, None))
    low, high = (centre + shift if isinstance(shift, mpq) else shift for shift in shifts)
    return {f"lowest_{noun}": low, f"highest_{noun}": high}


def _ties(found: Sensitivity) -> list[Part]:
    items = found.optimum.items
    table: Table = [
        {"row": items[row].name, "lowest_price": low, "highest_price": high}
        for row, (low, high) in found.rival_prices.items()
    ]
    sentences = []
    if table:
        sentences.append(
            f"the price of {plural(len(table), 'row')} is not unique:"
            " a unit more and a unit less of the limit are worth different amounts"
        )
    if found.doubtful:
        names = listing([items[row].name for row in found.doubtful])
        sentences.append(f"these prices are not proved unique, and may hold one way only: {names}")
    is_endless = any(isinstance(end, float) for span in found.rival_prices.values() for end in span)
    notes = ["an infinite price means that no plan is left once the limit moves one way"]
    part = Part("ties", f"warning: {'; '.join(sentences)}", table, notes=notes * is_endless)
    return [part] if sentences else []


def plan_parts(problem: Problem, point: list[mpq]) -> list[Part]:
    """For an optimum that has no prices."""
    plain = (row for row in problem.rows[: problem.own_rows()] if row.indicator is None)
    values = ((row, activity(row, point)) for row in plain if row.lower != row.upper)
    rows: Table = [
        {"row": row.name, "limit": v} for row, v in values if v in (row.lower, row.upper)
    ]
    own = problem.columns[: problem.own_columns()]
    plan: Table = [{"column": c.name, "value": v} for c, v in zip(own, point, strict=False) if v]
    return [
        Part("plan", f"the plan has {plural(len(plan), 'column')} away from 0", plan),
        Part(
            "binding",
            f"equations aside, it reaches the limit of {plural(len(rows), 'row')};"
            " only an LP has prices",
            rows,
        ),
    ]

"""Claims that rest on a point or a certificate, with the evidence attached."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Final

from gmpy2 import mpq

from referee.linear.numbers import exact_text, short_text
from referee.linear.problem import Problem
from referee.verdict import Artifact, Claim, Grounds, Reason

if TYPE_CHECKING:
    from referee.judge.linear.evidence import Proof
    from referee.linear.widening import Widening

_SHOWN: Final = 6


def listing(items: list[str], separator: str = ", ") -> str:
    rest = f"{separator}and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return separator.join(items[:_SHOWN]) + rest


def widening_text(problem: Problem, widening: Widening) -> str:
    name = problem.rows[widening.worst].name
    amount, share = short_text(widening.amounts[widening.worst], 2), short_text(widening.share, 2)
    worst = f"row {name} by {amount}, {share} of its size"
    count = len(widening.amounts)
    return worst if count == 1 else f"{count:,} rows, and most of all {worst}"


def widening_facts(problem: Problem, widening: Widening) -> dict[str, Any]:
    """The rows come in the order of their amounts."""
    amounts = sorted(widening.amounts.items(), key=itemgetter(1), reverse=True)
    rows = {problem.rows[i].name: exact_text(amount) for i, amount in amounts}
    return {"widening": {"share": exact_text(widening.share), "count": len(rows), "rows": rows}}


def assignments(problem: Problem, values: list[mpq]) -> str:
    pairs = zip(problem.columns[: problem.own_columns()], values, strict=False)
    return listing([f"{c.name} = {short_text(v)}" for c, v in pairs if v]) or "every column is 0"


def nonzeros(problem: Problem, values: list[mpq]) -> dict[str, str]:
    pairs = zip(problem.columns[: problem.own_columns()], values, strict=False)
    return {column.name: exact_text(value) for column, value in pairs if value}


def conflict(problem: Problem, proof: Proof) -> tuple[list[str], list[str]]:
    """The rows, and the columns with bounds, that a proof of infeasibility rests on."""
    size = len(problem.columns)
    owners = sorted(set(proof.facts.premises))
    rows = [problem.rows[owner - size].name for owner in owners if owner >= size]
    return rows, [problem.columns[owner].name for owner in owners if owner < size]


def why_infeasible(problem: Problem, proof: Proof) -> str:
    rows, columns = conflict(problem, proof)
    parts = [f"row{'s' * (len(rows) > 1)} {listing(rows)}"] if rows else []
    parts += [f"the bounds of {listing(columns)}"] if columns else []
    parts += [listing(proof.facts.conditions)] if proof.facts.conditions else []
    point = "integer point" if problem.has_integers() else "point"
    return f"no {point} satisfies {' together with '.join(parts)}"


def by_point(
    name: str,
    reason: Reason,
    summary: str,
    problem: Problem,
    point: list[mpq],
    details: Iterable[str] = (),
    facts: Mapping[str, Any] | None = None,
    scope: str = "",
) -> Claim:
    """A refutation by a feasible point."""
    from referee.linear.point import objective_value
    from referee.linear.write import solution_text

    value = exact_text(objective_value(problem, point))
    return Claim(
        name,
        reason,
        summary,
        details=details,
        facts={**(facts or {}), "objective": value, "point": nonzeros(problem, point)},
        artifact=Artifact(".sol", partial(solution_text, problem, point)),
        scope=scope,
    )


def by_certificate(
    name: str,
    reason: Grounds,
    summary: str,
    problem: Problem,
    proof: Proof,
    details: Iterable[str] = (),
    facts: Mapping[str, Any] | None = None,
    scope: str = "",
) -> Claim:
    proved = proof.facts
    data: dict[str, Any] = numbers(objective=proved.value, bound=proved.bound)
    for key, values in (("point", proved.point), ("ray", proved.ray)):
        if values is not None:
            data[key] = nonzeros(problem, values)
    if proved.infeasible and (rows := conflict(problem, proof)[0]):
        data["conflict"] = rows
    data.update(facts or {})
    return Claim(
        name, reason, summary, details=details, facts=data, artifact=proof.certificate, scope=scope
    )


def numbers(**values: mpq | None) -> dict[str, str]:
    return {key: exact_text(value) for key, value in values.items() if value is not None}

"""Proof steps as a graph, and the VIPR text of the part that a conclusion needs."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, Terms
from referee.linear.vipr.checker import RAY_SOLUTION
from referee.linear.vipr.rules import EQUAL, GREATER, LESS
from referee.linear.vipr.statement import Statement
from referee.linear.vipr.sums import value_at

_LETTERS: Final = {GREATER: "G", EQUAL: "E", LESS: "L"}


class Step:
    """`terms sense rhs`, by `rule` from `premises`.

    `multipliers` is already text, which takes a fraction of the memory of the numbers. Bit d of
    `depths` is set if the step rests on the branching at depth d of the search tree.
    """

    __slots__ = ("depths", "multipliers", "premises", "rhs", "rule", "sense", "terms")

    def __init__(
        self,
        terms: Terms,
        sense: int,
        rhs: mpq,
        rule: str,
        premises: Sequence["Step"] = (),
        multipliers: str = "",
    ) -> None:
        self.terms = terms
        self.sense = sense
        self.rhs = rhs
        self.rule = rule
        self.premises = premises
        self.multipliers = multipliers
        depths = 0
        for premise in premises:
            depths |= premise.depths
        self.depths: int = depths


def multiplier_text(multipliers: Iterable[mpq]) -> str:
    return " ".join(map(str, multipliers))


def absurdity(premises: Sequence[Step], multipliers: Iterable[mpq]) -> Step:
    return Step({}, GREATER, ONE, "lin", premises, multiplier_text(multipliers))


def assumption(terms: Terms, sense: int, rhs: mpq, depth: int) -> Step:
    step = Step(terms, sense, rhs, "asm")
    step.depths = 1 << depth
    return step


def unsplit(conclusion: Step, first: tuple[Step, Step], second: tuple[Step, Step]) -> Step:
    """What `conclusion` states, from a (proof, assumption) for each of two branches."""
    step = Step(conclusion.terms, conclusion.sense, conclusion.rhs, "uns", (*first, *second))
    step.depths &= ~first[1].depths
    return step


def rounded(rhs: mpq, sense: int) -> mpq:
    """The side of an inequality over integers, made as tight as it can be."""
    return mpq(rhs.__ceil__() if sense == GREATER else rhs.__floor__())


def approximate(value: mpq) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf if value > 0 else -inf


def certificate_text(
    statement: Statement,
    given: list[Step],
    conclusion: Step | None,
    point: list[mpq] | None,
    ray: list[mpq] | None,
    deadline: Deadline,
) -> str:
    """`given` are the statement's constraints; `conclusion` is an absurdity or a bound."""
    size = len(statement.names)
    bounds = sum(owner < size for owner in statement.owners)
    solutions = {} if point is None else {"best": point}
    if point is not None and ray is not None:
        solutions[RAY_SOLUTION] = [start + step for start, step in zip(point, ray, strict=True)]
    lines = [
        "VER 1.0",
        f"VAR {size}",
        *statement.names,
        f"INT {len(statement.integers)}",
        " ".join(map(str, sorted(statement.integers))),
        f"OBJ {'max' if statement.maximize else 'min'}",
        _terms_text(statement.objective),
        f"CON {len(given)} {bounds}",
        *(f"C{k} {_constraint_text(step, statement)}" for k, step in enumerate(given)),
        f"RTP {_relation(statement, conclusion, point)}",
        f"SOL {len(solutions)}",
        *(
            f"{name} {_terms_text({j: value for j, value in enumerate(values) if value})}"
            for name, values in solutions.items()
        ),
    ]
    derived = [] if conclusion is None else _derivations(statement, given, conclusion, deadline)
    return "\n".join([*lines, f"DER {len(derived)}", *derived, ""])


def _relation(statement: Statement, conclusion: Step | None, point: list[mpq] | None) -> str:
    if conclusion is not None and conclusion.terms is not statement.objective:
        return "infeas"
    bound = None if conclusion is None else conclusion.rhs
    value = None if point is None else value_at(statement.objective, point)
    lower, upper = (value, bound) if statement.maximize else (bound, value)
    return f"range {'-inf' if lower is None else lower!s} {'inf' if upper is None else upper!s}"


def _terms_text(terms: Terms) -> str:
    return " ".join([str(len(terms)), *[f"{j} {value!s}" for j, value in terms.items()]])


def _constraint_text(step: Step, statement: Statement) -> str:
    terms = "OBJ" if step.terms is statement.objective else _terms_text(step.terms)
    return f"{_LETTERS[step.sense]} {step.rhs!s} {terms}"


def _derivations(
    statement: Statement, given: list[Step], conclusion: Step, deadline: Deadline
) -> list[str]:
    """Each step after its premises, marked with its last use so that a checker can drop it."""
    indices = {step: str(k) for k, step in enumerate(given)}
    last_use: dict[Step, str] = {}
    lines: dict[Step, str] = {}
    pending = [conclusion]
    while pending:
        step = pending[-1]
        if step in indices:
            pending.pop()
            continue
        missing = [premise for premise in step.premises if premise not in indices]
        if missing:
            pending += missing
            continue
        deadline.check()
        index = indices[step] = str(len(indices))
        last_use.update(dict.fromkeys(step.premises, index))
        cited = [indices[premise] for premise in step.premises]
        if step.rule in ("lin", "rnd"):
            pairs = zip(cited, step.multipliers.split(), strict=True)
            cited = [str(len(cited)), *map(" ".join, pairs)]
        reason = " ".join([step.rule, *cited])
        lines[step] = f"D{index} {_constraint_text(step, statement)} {{ {reason} }}"
    return [f"{line} {last_use.get(step, '-1')}" for step, line in lines.items()]

"""Proof steps as a graph."""

from collections.abc import Iterable, Sequence
from math import inf

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.rules import GREATER
from referee.linear.vipr.sums import add_multiple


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


def combination(sense: int, parts: Sequence[tuple[Step, mpq]]) -> Step:
    """The sum of some steps, each with its multiplier."""
    terms: Terms = {}
    rhs = ZERO
    for step, multiplier in parts:
        add_multiple(terms, multiplier, step.terms)
        rhs += multiplier * step.rhs
    text = multiplier_text(multiplier for _, multiplier in parts)
    return Step(terms, sense, rhs, "lin", [step for step, _ in parts], text)


def assumption(terms: Terms, sense: int, rhs: mpq, depth: int) -> Step:
    step = Step(terms, sense, rhs, "asm")
    step.depths = 1 << depth
    return step


def unsplit(conclusion: Step, first: tuple[Step, Step], second: tuple[Step, Step]) -> Step:
    """What `conclusion` states, from a (proof, assumption) for each of two branches."""
    step = Step(conclusion.terms, conclusion.sense, conclusion.rhs, "uns", (*first, *second))
    step.depths &= ~first[1].depths
    return step


def either(
    conclusion: Step,
    condition: int,
    place: int,
    branches: Sequence[tuple[Step, list[Step]]],
    depth: int,
) -> Step:
    """The same from a (proof, assumptions) for each case of a condition."""
    premises = [step for proof, assumed in branches for step in (proof, *assumed)]
    text = f"{condition} {place} {len(branches[0][1])}"
    step = Step(conclusion.terms, conclusion.sense, conclusion.rhs, "or", premises, text)
    step.depths &= ~(1 << depth)
    return step


def in_order(conclusions: Iterable[Step], known: set[Step], deadline: Deadline) -> list[Step]:
    """The steps that the conclusions need beyond those known, each after its premises."""
    done = set(known)
    order = []
    pending = list(conclusions)
    while pending:
        step = pending[-1]
        if step in done:
            pending.pop()
        elif missing := [premise for premise in step.premises if premise not in done]:
            pending += missing
        else:
            deadline.check()
            done.add(step)
            order.append(step)
    return order


def terms_text(terms: Terms) -> str:
    return " ".join([str(len(terms)), *[f"{j} {value!s}" for j, value in terms.items()]])


def rounded(rhs: mpq, sense: int) -> mpq:
    """The side of an inequality over integers, made as tight as it can be."""
    return mpq(rhs.__ceil__() if sense == GREATER else rhs.__floor__())


def approximate(value: mpq) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf if value > 0 else -inf

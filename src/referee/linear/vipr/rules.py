"""The inference rules of VIPR, named as its specification names them."""

from typing import Final

from gmpy2 import mpq

from referee.linear.numbers import short_text
from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.sums import add_multiple, value_at

GREATER: Final = 1
EQUAL: Final = 0
LESS: Final = -1
NO_ASSUMPTIONS: Final[frozenset[int]] = frozenset()
_SIGNS: Final = {GREATER: ">=", EQUAL: "=", LESS: "<="}
_TERMS_SHOWN: Final = 6


class InvalidCertificate(Exception):
    """A certificate does not prove what it states."""


class Constraint:
    """`terms sense rhs`, which holds wherever the constraints numbered in `assumptions` do.

    No coefficient is zero.
    """

    __slots__ = ("assumptions", "rhs", "sense", "terms")

    def __init__(
        self, terms: Terms, sense: int, rhs: mpq, assumptions: frozenset[int] = NO_ASSUMPTIONS
    ) -> None:
        self.terms = terms
        self.sense = sense
        self.rhs = rhs
        self.assumptions = assumptions

    def admits(self, value: mpq) -> bool:
        """Whether the constraint holds where its terms add up to `value`."""
        if self.sense == GREATER:
            return bool(value >= self.rhs)
        if self.sense == LESS:
            return bool(value <= self.rhs)
        return bool(value == self.rhs)

    def keeps(self, ray: list[mpq]) -> bool:
        """Whether a point that meets the constraint does so all along the ray."""
        return self.admits(self.rhs + value_at(self.terms, ray))

    def is_absurd(self) -> bool:
        return not self.terms and not self.admits(ZERO)

    def dominates(self, other: "Constraint") -> bool:
        if self.is_absurd():
            return True
        same_way = self.sense == other.sense or self.sense == EQUAL
        same_terms = self.terms is other.terms or self.terms == other.terms
        return same_way and same_terms and other.admits(self.rhs)

    def describe(self, names: list[str]) -> str:
        columns = sorted(self.terms)
        shown = [f"{short_text(self.terms[j])} {names[j]}" for j in columns[:_TERMS_SHOWN]]
        if len(columns) > _TERMS_SHOWN:
            shown.append("...")
        left = " + ".join(shown).replace(" + -", " - ") or "0"
        return f"{left} {_SIGNS[self.sense]} {short_text(self.rhs)}"


def sides(terms: Terms, lower: mpq | None, upper: mpq | None) -> list[Constraint]:
    if lower is not None and upper is not None and lower == upper:
        return [Constraint(terms, EQUAL, lower)]
    found = [] if lower is None else [Constraint(terms, GREATER, lower)]
    return found if upper is None else [*found, Constraint(terms, LESS, upper)]


def is_integral(terms: Terms, integers: set[int]) -> bool:
    """Whether the terms add up to an integer at every point."""
    return all(column in integers and value.is_integer() for column, value in terms.items())


def lin(premises: list[Constraint], multipliers: list[mpq]) -> Constraint:
    """A linear combination, in which all the inequalities must come to point the same way."""
    terms: Terms = {}
    sense = EQUAL
    rhs = ZERO
    assumptions = NO_ASSUMPTIONS
    for place, premise in enumerate(premises):
        multiplier = multipliers[place]
        if not multiplier:
            continue
        if premise.sense != EQUAL:
            way = premise.sense if multiplier > ZERO else -premise.sense
            if way == -sense:
                raise InvalidCertificate(f"multiplier {place + 1} has the wrong sign")
            sense = way
        if premise.rhs:
            rhs += multiplier * premise.rhs
        if premise.assumptions and not premise.assumptions <= assumptions:
            assumptions = assumptions | premise.assumptions if assumptions else premise.assumptions
        add_multiple(terms, multiplier, premise.terms)
    return Constraint(terms, sense, rhs, assumptions)


def rnd(combination: Constraint, integers: set[int]) -> Constraint:
    """Round the side of an inequality whose terms are integral. An equation stays as it is."""
    if not is_integral(combination.terms, integers):
        raise InvalidCertificate("it rounds a continuous variable or a fractional coefficient")
    rhs = combination.rhs
    if combination.sense == LESS:
        rhs = mpq(rhs // 1)
    elif combination.sense == GREATER:
        rhs = -mpq(-rhs // 1)
    return Constraint(combination.terms, combination.sense, rhs, combination.assumptions)


def uns(first: Constraint, second: Constraint, integers: set[int]) -> None:
    """Require that every point lies in one of two branches."""
    down, up = (first, second) if first.sense == LESS else (second, first)
    if down.sense != LESS or up.sense != GREATER or down.terms != up.terms:
        raise InvalidCertificate("its branches are not two sides of the same terms")
    if not is_integral(down.terms, integers):
        raise InvalidCertificate("it branches on terms that need not be integral")
    if not down.rhs.is_integer() or up.rhs != down.rhs + 1:
        sides = f"<= {short_text(down.rhs)} and >= {short_text(up.rhs)}"
        raise InvalidCertificate(f"its branches, {sides}, are not neighbouring integers")


def within(case: list[Constraint], assumptions: list[Constraint], names: list[str]) -> None:
    """Require that each assumption follows from one constraint of the case."""
    for assumed in assumptions:
        if not any(constraint.dominates(assumed) for constraint in case):
            raise InvalidCertificate(f"its case does not give {assumed.describe(names)}")


def sol(objective: Terms, maximize: bool, best: mpq | None, integers: set[int]) -> Constraint:
    """Keep only the points that could improve on the value `best` of a listed solution.

    A bound that is derived from this holds for the other points as long as `best` meets it.
    """
    if best is None:
        raise InvalidCertificate("it appeals to a solution, and there is none")
    step = ONE if is_integral(objective, integers) else ZERO
    if maximize:
        return Constraint(objective, GREATER, best + step)
    return Constraint(objective, LESS, best - step)

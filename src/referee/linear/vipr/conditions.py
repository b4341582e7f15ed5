"""Conditions that VIPR cannot state. Each is a choice between two lists of linear constraints."""

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO, Problem, Terms
from referee.linear.vipr.rules import EQUAL, GREATER, LESS, Constraint, sides
from referee.linear.vipr.sums import value_at
from referee.verdict import Reason, Undecided

Case = list[Constraint]


class Condition:
    """Every point meets all of `first`, or all of `second`.

    A special ordered set has `members` instead, of which at most `kind` neighbours are nonzero.
    `name` is for messages, and `owner` is as in a statement, or -1.
    """

    def __init__(self, name: str, owner: int = -1) -> None:
        self.name = name
        self.owner = owner
        self.first: Case = []
        self.second: Case = []
        self.kind = 0
        self.members: list[int] = []

    def cases(self, place: int) -> tuple[Case, Case]:
        """In a set, the members before `place` are all zero, or all from `kind - 1` later are."""
        if not self.kind:
            return self.first, self.second
        zeros = [Constraint({j: ONE}, EQUAL, ZERO) for j in self.members]
        return zeros[:place], zeros[place + self.kind - 1 :]

    def admits(self, point: list[mpq], ray: list[mpq]) -> bool:
        """Whether the condition holds at the point, and all along the ray from there."""
        if self.kind:
            used = [place for place, j in enumerate(self.members) if point[j] or ray[j]]
            return not used or used[-1] - used[0] < self.kind
        return any(
            all(c.admits(value_at(c.terms, point)) and c.keeps(ray) for c in case)
            for case in (self.first, self.second)
        )

    def content(self) -> object:
        """Equal for two conditions that say the same in the same order."""
        cases = [[(c.terms, c.sense, c.rhs) for c in case] for case in (self.first, self.second)]
        return cases, self.kind, self.members


def conditions_of(problem: Problem) -> list[Condition]:
    """Semi-continuous columns, then indicator rows, then special ordered sets."""
    conditions = []
    for j, column in enumerate(problem.columns):
        if column.semicontinuous:
            condition = Condition(f"the semi-continuous column {column.name}", j)
            condition.first = [Constraint({j: ONE}, EQUAL, ZERO)]
            condition.second = sides({j: ONE}, column.lower, column.upper)
            conditions.append(condition)
    for i, row in enumerate(problem.rows):
        if row.indicator is not None:
            condition = Condition(f"the indicator row {row.name}", len(problem.columns) + i)
            off, on = _switch(problem, *row.indicator)
            terms: Terms = {j: value for j, value in row.terms.items() if value}
            condition.first, condition.second = [off], [on, *sides(terms, row.lower, row.upper)]
            conditions.append(condition)
    for sos in problem.sos:
        condition = Condition(f"the special ordered set {sos.name}")
        condition.kind, condition.members = sos.kind, sos.members()
        conditions.append(condition)
    return conditions


def _switch(problem: Problem, j: int, trigger: int) -> tuple[Constraint, Constraint]:
    """That a binary column does not have the value `trigger`, and that it does."""
    column = problem.columns[j]
    lower, upper = column.lower, column.upper
    if not column.integer or lower is None or upper is None or lower < 0 or upper > 1:
        raise Undecided(f"the indicator {column.name} is not binary", Reason.UNSUPPORTED)
    zero, one = Constraint({j: ONE}, LESS, ZERO), Constraint({j: ONE}, GREATER, ONE)
    return (zero, one) if trigger else (one, zero)

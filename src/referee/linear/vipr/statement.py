"""The problem that a certificate states, and the check that this is a given problem."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO, Problem, Products, Terms, costs_of
from referee.linear.vipr.rules import GREATER, LESS, Constraint, InvalidCertificate, rnd, sides
from referee.linear.vipr.sums import form_at, value_at
from referee.verdict import Reason, Undecided
from referee.verdict.words import plural

if TYPE_CHECKING:
    from referee.linear.vipr.conditions import Condition

_SCIP_PREFIX: Final = "t_"

HalfSpaces = dict[tuple[tuple[int, mpq], ...], mpq]
"""The tightest lower side of each direction."""


class Statement:
    """`owners[k]` is the column that constraint k bounds, or the column count plus its row.

    A statement that was read from a certificate has no owners. `objective` is the linear part of
    the objective, and `products` the rest.
    """

    def __init__(
        self, names: list[str], integers: set[int], maximize: bool, objective: Terms
    ) -> None:
        self.names = names
        self.integers = integers
        self.maximize = maximize
        self.objective = objective
        self.constraints: list[Constraint] = []
        self.owners: list[int] = []
        self.products: Products = {}
        self.conditions: list[Condition] = []

    def value(self, point: list[mpq]) -> mpq:
        return value_at(self.objective, point) + form_at(self.products, point)

    def whole_objective(self) -> Terms:
        """In a proof, one more variable after the columns stands for the sum of the products."""
        return self.objective | {len(self.names): ONE} if self.products else self.objective

    def add_sides(self, owner: int, terms: Terms, lower: mpq | None, upper: mpq | None) -> None:
        for constraint in sides(terms, lower, upper):
            self.constraints.append(constraint)
            self.owners.append(owner)


def statement_of(problem: Problem) -> Statement:
    """A problem in VIPR's terms: bounds, then rows, and no constant."""
    if any(row.products for row in problem.rows):
        raise Undecided("there are no proofs for rows with quadratic terms", Reason.UNSUPPORTED)
    columns = problem.columns
    statement = Statement(
        ["_".join(column.name.split()) or "_" for column in columns],
        {j for j, column in enumerate(columns) if column.integer},
        problem.maximize,
        costs_of(problem),
    )
    for j, column in enumerate(columns):
        lower, upper = column.lower, column.upper
        if column.semicontinuous:
            lower = None if lower is None else min(lower, ZERO)
            upper = None if upper is None else max(upper, ZERO)
        statement.add_sides(j, {j: ONE}, lower, upper)
    for i, row in enumerate(problem.rows):
        terms = row.terms
        if not all(terms.values()):
            terms = {j: value for j, value in terms.items() if value}
        if row.indicator is None:
            statement.add_sides(len(columns) + i, terms, row.lower, row.upper)
    statement.products = {pair: value for pair, value in problem.products.items() if value}
    if problem.extensions():
        from referee.linear.vipr.conditions import conditions_of

        statement.conditions = conditions_of(problem)
    return statement


class Match:
    """The stated variable j is column `columns[j]`; the objective is `scale` times the stated.

    `owners` are those of the stated constraints, if they are the problem's own in order.
    """

    def __init__(self, columns: list[int], scale: mpq, owners: list[int] | None) -> None:
        self.owners = owners
        self.columns = columns
        self.scale = scale


def match(stated: Statement, wanted: Statement) -> Match:
    """Require the same points and the same objective, up to order and scaling."""
    columns = _columns(stated.names, wanted.names)
    differing = {columns[j] for j in stated.integers} ^ wanted.integers
    if differing:
        raise _other_problem(f"only one has {wanted.names[min(differing)]} as an integer")
    scale = _objective_scale(_moved(stated.objective, columns), stated.maximize, wanted)
    if stated.products != wanted.products or (stated.products and scale != ONE):
        raise _other_problem("the objectives differ")
    if [c.content() for c in stated.conditions] != [c.content() for c in wanted.conditions]:
        raise _other_problem("the sets, indicators or semi-continuous columns differ")
    if (stated.products or stated.conditions) and stated.names != wanted.names:
        raise _other_problem("the columns come in another order")
    if stated.names == wanted.names and _identical(stated.constraints, wanted.constraints):
        return Match(columns, scale, wanted.owners)
    moved = [Constraint(_moved(c.terms, columns), c.sense, c.rhs) for c in stated.constraints]
    _require_same_points(moved, wanted)
    return Match(columns, scale, None)


def _other_problem(difference: str) -> InvalidCertificate:
    return InvalidCertificate(f"the certificate is about another problem: {difference}")


def _columns(stated: list[str], wanted: list[str]) -> list[int]:
    if stated == wanted:
        return list(range(len(wanted)))
    if len(stated) != len(wanted):
        raise _other_problem(f"it has {plural(len(stated), 'variable')}, not {len(wanted)}")
    unused = {name: j for j, name in enumerate(wanted)}
    if set(stated) != set(wanted) and all(name.startswith(_SCIP_PREFIX) for name in stated):
        stated = [name.removeprefix(_SCIP_PREFIX) for name in stated]
    columns = []
    for name in stated:
        if name not in unused:
            raise _other_problem(f"its variable {name} matches no column")
        columns.append(unused.pop(name))
    return columns


def _moved(terms: Terms, columns: list[int]) -> Terms:
    return {columns[j]: value for j, value in terms.items()}


def _objective_scale(objective: Terms, maximize: bool, wanted: Statement) -> mpq:
    if objective.keys() != wanted.objective.keys():
        raise _other_problem("the objectives differ")
    same_sense = maximize == wanted.maximize
    scales = {wanted.objective[j] / value for j, value in objective.items()}
    if len(scales) > 1:
        raise _other_problem("the objectives differ")
    scale = scales.pop() if scales else (ONE if same_sense else -ONE)
    if (scale > ZERO) != same_sense:
        raise _other_problem("one minimises what the other maximises")
    return scale


def _identical(stated: list[Constraint], wanted: list[Constraint]) -> bool:
    return len(stated) == len(wanted) and all(
        one.sense == other.sense and one.rhs == other.rhs and one.terms == other.terms
        for one, other in zip(stated, wanted, strict=True)
    )


def _require_same_points(stated: list[Constraint], wanted: Statement) -> None:
    ours = _half_spaces(wanted.constraints, wanted.integers)
    theirs = _half_spaces(stated, wanted.integers)
    for constraints, others, complaint in (
        (stated, ours, "the problem does not have"),
        (wanted.constraints, theirs, "it lacks"),
    ):
        for constraint in constraints:
            for direction, side in _half_spaces([constraint], wanted.integers).items():
                if direction not in others or others[direction] < side:
                    raise _other_problem(f"{complaint} {constraint.describe(wanted.names)}")


def _half_spaces(constraints: list[Constraint], integers: set[int]) -> HalfSpaces:
    spaces: HalfSpaces = {}
    for constraint in constraints:
        if not constraint.terms and not constraint.is_absurd():
            continue
        for sign in (GREATER, LESS):
            if constraint.sense != -sign:
                space = _normalized(constraint, sign, integers)
                direction = tuple(sorted(space.terms.items()))
                spaces[direction] = max(space.rhs, spaces.get(direction, space.rhs))
    return spaces


def _normalized(constraint: Constraint, sign: int, integers: set[int]) -> Constraint:
    """One side as >=, with a first coefficient of 1 or -1 and the bound of an integer rounded."""
    if not constraint.terms:
        return Constraint({}, GREATER, ONE)
    first = min(constraint.terms)
    factor = sign / abs(constraint.terms[first])
    terms = {j: factor * value for j, value in constraint.terms.items()}
    space = Constraint(terms, GREATER, factor * constraint.rhs)
    return rnd(space, integers) if len(terms) == 1 and first in integers else space

"""General constraints and objectives, restated as the rows, sets and indicators that we check.

Each restatement has exactly the points and objective values of the original, with no big M. Some
need columns that no answer lists. `completed` gives those the values that suit the answer best.
Call these functions last, once the problem has all of its own columns, bounds and costs.
"""

from itertools import pairwise
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.linear.answer import Printed, Vector
from referee.linear.problem import ONE, ZERO, Column, Problem, Products, Row, Sos, Terms
from referee.linear.problem import Objective as Objective

Point = tuple[mpq, mpq]
# Nearer to a curve than this, a point may be meant to lie on a neighbouring, steeper piece.
_NEAR: Final = mpq(1, 10_000)


class _Operand(NamedTuple):
    terms: Terms
    constant: mpq = ZERO


class _Choice(NamedTuple):
    """A binary column for each operand, of which the greatest operand's is 1."""

    first: int
    operands: list[_Operand]

    def values(self, point: Vector) -> list[Printed]:
        sizes = [
            constant + sum((a * point.values[j] for j, a in terms.items()), ZERO)
            for terms, constant in self.operands
        ]
        greatest = sizes.index(max(sizes))
        return [Printed(mpq(int(k == greatest))) for k in range(len(sizes))]


class _Size(NamedTuple):
    """A column for the absolute value of another."""

    first: int
    operand: int

    def values(self, point: Vector) -> list[Printed]:
        return [Printed(abs(point.values[self.operand]), point.radii[self.operand])]


class _Curve(NamedTuple):
    """A weight for each corner and, at either end, one for the way that the curve goes on."""

    first: int
    x: int
    y: int | None
    """None for a cost."""
    corners: list[Point]
    maximize: bool

    def values(self, point: Vector) -> list[Printed]:
        x = point.values[self.x]
        pieces = range(len(self.corners) - 1)
        if self.y is None:
            sign = -1 if self.maximize else 1
            places = [(k, t) for k in pieces for t in (self._along(k, 0, x), ZERO, ONE)]
            # At a jump, the cost is that of the better side, also within the printed digits.
            radius = max(point.radii[self.x], _NEAR / 100) if self._has_jumps() else ZERO
            piece, share = min(
                places,
                key=lambda p: (max(abs(self._at(*p)[0] - x), radius), sign * self._at(*p)[1]),
            )
        else:
            target = x, point.values[self.y]
            places = [(k, self._along(k, 0, x)) for k in pieces]
            steep = [(k, self._along(k, 1, target[1])) for k in pieces]
            places = [p for p in places + steep if self._miss(p, target) < _NEAR] or [
                min(places, key=lambda p: (abs(self._at(*p)[0] - x), self._miss(p, target)))
            ]
            piece, share = min(places, key=lambda p: self._miss(p, target))
        return self._weights(piece, share, point.radii[self.x])

    def _has_jumps(self) -> bool:
        return any(left[0] == right[0] for left, right in pairwise(self.corners))

    def _along(self, piece: int, axis: int, value: mpq) -> mpq:
        """How far along a piece, from 0 to 1, it comes nearest to `value` on that axis."""
        start, end = self.corners[piece], self.corners[piece + 1]
        if start[axis] == end[axis]:
            return ZERO
        share = (value - start[axis]) / (end[axis] - start[axis])
        goes_on = start[0] != end[0]
        if share < 0 and not (goes_on and piece == 0):
            return ZERO
        return ONE if share > 1 and not (goes_on and piece == len(self.corners) - 2) else share

    def _at(self, piece: int, share: mpq) -> Point:
        (x0, y0), (x1, y1) = self.corners[piece : piece + 2]
        return x0 + share * (x1 - x0), y0 + share * (y1 - y0)

    def _miss(self, place: tuple[int, mpq], target: Point) -> mpq:
        pairs = zip(self._at(*place), target, strict=True)
        return max(abs(on - given) / max(ONE, abs(given)) for on, given in pairs)

    def _weights(self, piece: int, share: mpq, x_radius: mpq) -> list[Printed]:
        width = self.corners[piece + 1][0] - self.corners[piece][0]
        radius = x_radius / width if width else ZERO
        weights = [Printed(ZERO)] * (len(self.corners) + 2)
        if share < 0:
            weights[:2] = Printed(-share, radius), Printed(ONE)
        elif share > 1:
            weights[-2:] = Printed(ONE), Printed(share - 1, radius)
        else:
            weights[piece + 1 : piece + 3] = Printed(1 - share, radius), Printed(share, radius)
        return weights


def completed(problem: Problem, point: Vector) -> Vector:
    """`point`, which starts with the problem's own columns, and the values of the added ones."""
    if not problem.additions:
        return point
    own = problem.own_columns()
    whole = Vector(point.values[:own], point.radii[:own])
    for addition in problem.additions:
        for value, radius in addition.values(whole):
            whole.values.append(value)
            whole.radii.append(radius)
    return whole


def add_extreme(
    problem: Problem,
    name: str,
    result: int,
    operands: list[int],
    constant: mpq | None,
    is_max: bool,
    line: int = 0,
) -> None:
    """`result` is the greatest, or the least, of the operands and the constant."""
    sign = ONE if is_max else -ONE
    signed = [_Operand({j: sign}) for j in operands]
    signed += [] if constant is None else [_Operand({}, sign * constant)]
    _add_greatest(problem, name, {result: sign}, signed, line)


def add_abs(problem: Problem, name: str, result: int, operand: int, line: int = 0) -> None:
    operands = [_Operand({operand: ONE}), _Operand({operand: -ONE})]
    _add_greatest(problem, name, {result: ONE}, operands, line)


def _add_greatest(
    problem: Problem, name: str, result: Terms, operands: list[_Operand], line: int
) -> None:
    if not operands:
        raise ValueError("it has no operand")
    first = len(problem.columns)
    problem.additions.append(_Choice(first, operands))
    for k, (terms, constant) in enumerate(operands):
        label = f"{name}.{k + 1}"
        chosen = problem.add_column(Column(f"{label}.chosen", ZERO, ONE, integer=True, line=line))
        excess = _combined([(ONE, result), (-ONE, terms)])
        _add_rows(
            problem,
            Row(label, excess, lower=constant, line=line),
            Row(f"{label}.equal", dict(excess), upper=constant, indicator=(chosen, 1), line=line),
        )
    choices = dict.fromkeys(range(first, len(problem.columns)), ONE)
    _add_rows(problem, Row(name, choices, ONE, ONE, line=line))


def add_logical(
    problem: Problem, name: str, result: int, operands: list[int], is_and: bool, line: int = 0
) -> None:
    """`result` is the AND, or the OR, of the operands. As in Gurobi, all of them become binary."""
    for column in (problem.columns[j] for j in (result, *operands)):
        column.integer = True
        column.lower = ZERO if column.lower is None else max(column.lower, ZERO)
        column.upper = ONE if column.upper is None else min(column.upper, ONE)
    sign = ONE if is_and else -ONE
    distinct = dict.fromkeys(operands, ONE)
    for k, j in enumerate(distinct, 1):
        terms = _combined([(sign, {result: ONE}), (-sign, {j: ONE})])
        _add_rows(problem, Row(f"{name}.{k}", terms, upper=ZERO, line=line))
    terms = _combined([(sign, distinct), (-sign, {result: ONE})])
    _add_rows(problem, Row(name, terms, upper=mpq(len(distinct) - 1 if is_and else 0), line=line))


def add_norm(
    problem: Problem, name: str, result: int, operands: list[int], order: str, line: int = 0
) -> None:
    """`result` is the "1", "2" or "inf" norm of the operands."""
    if order == "inf":
        signed = [_Operand({j: sign}) for j in operands for sign in (ONE, -ONE)]
        _add_greatest(problem, name, {result: ONE}, signed, line)
    elif order == "1":
        terms = {result: ONE}
        for k, j in enumerate(operands, 1):
            size = problem.add_column(Column(f"{name}.size{k}", line=line))
            problem.additions.append(_Size(size, j))
            add_abs(problem, f"{name}.{k}", size, j, line)
            terms[size] = -ONE
        _add_rows(problem, Row(name, terms, ZERO, ZERO, line=line))
    elif order == "2":
        squares: Products = {(result, result): -ONE}
        for j in operands:
            squares[j, j] = squares.get((j, j), ZERO) + 1
        _add_rows(
            problem,
            Row(name, {}, ZERO, ZERO, squares, line=line),
            Row(f"{name}.sign", {result: ONE}, lower=ZERO, line=line),
        )
    else:
        raise ValueError(f"the {order}-norm cannot be checked")


def add_curve(
    problem: Problem, name: str, x: int, y: int | None, corners: list[Point], line: int = 0
) -> None:
    """`y` is the piecewise-linear function of `x` through the corners, which goes on past them.

    Without `y`, the function is added to the objective. Two corners at one x make a jump, where
    any value between them will do. Raises ValueError unless the corners are in order.
    """
    if len(corners) < 2 or any(left[0] > right[0] for left, right in pairwise(corners)):
        raise ValueError("a piecewise-linear function needs two or more points, in order of x")
    first = len(problem.columns)
    problem.additions.append(_Curve(first, x, y, corners, problem.maximize))
    steps = [_onwards(corners[1], corners[0]), *corners, _onwards(corners[-2], corners[-1])]
    for k, step in enumerate(steps):
        cost = step[1] if y is None else ZERO
        problem.add_column(Column(f"{name}.weight{k}", cost=cost, line=line))
    # Closing the ends that x's bounds rule out keeps the relaxation bounded.
    lower, upper = problem.columns[x].lower, problem.columns[x].upper
    if not problem.columns[x].semicontinuous:
        if lower is not None and lower >= corners[0][0]:
            problem.columns[first].upper = ZERO
        if upper is not None and upper <= corners[-1][0]:
            problem.columns[-1].upper = ZERO
    weights = range(first, first + len(steps))
    problem.sos.append(Sos(name, 2, {j: mpq(j - first + 1) for j in weights}, line))
    _add_rows(problem, Row(f"{name}.sum", dict.fromkeys(weights[1:-1], ONE), ONE, ONE, line=line))
    for axis, (column, label) in enumerate(((x, f"{name}.x"), (y, name))):
        if column is not None:
            terms = {j: -step[axis] for j, step in zip(weights, steps, strict=True) if step[axis]}
            _add_rows(problem, Row(label, {column: ONE} | terms, ZERO, ZERO, line=line))


def _onwards(before: Point, end: Point) -> Point:
    """The way in which a curve goes on past its end. After a jump it does not."""
    return (ZERO, ZERO) if before[0] == end[0] else (end[0] - before[0], end[1] - before[1])


def set_objectives(problem: Problem, objectives: list[Objective]) -> None:
    """The objective becomes the weighted sum of those that come first. The rest are named."""
    top = max(objective.priority for objective in objectives)
    leading = [objective for objective in objectives if objective.priority == top]
    costs = _combined([(objective.weight, objective.terms) for objective in leading])
    for index, column in enumerate(problem.columns):
        column.cost = costs.get(index, ZERO)
    problem.constant = sum((objective.weight * objective.constant for objective in leading), ZERO)
    problem.objective_name = leading[0].name
    problem.has_several_objectives = len(objectives) > 1 or leading[0].weight != 1
    problem.later_objectives = [each.name for each in objectives if each.priority != top]


def _add_rows(problem: Problem, *rows: Row) -> None:
    problem.first_added_row = problem.own_rows()
    problem.rows += rows


def _combined(parts: list[tuple[mpq, Terms]]) -> Terms:
    total: Terms = {}
    for factor, terms in parts:
        for j, value in terms.items():
            total[j] = total.get(j, ZERO) + factor * value
    return {j: value for j, value in total.items() if value}

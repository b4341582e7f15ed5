"""The search for a quadratic objective: a proof if it is convex, and else just good points."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import inf
from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline, TimeLimit
from referee.linear.point import is_feasible
from referee.linear.problem import ONE, ZERO, Problem, Terms
from referee.linear.vipr.convexity import Tangents, box_of
from referee.linear.vipr.rules import InvalidCertificate
from referee.linear.vipr.statement import statement_of
from referee.linear.vipr.sums import form_at, value_at
from referee.provers.linear import quadratic
from referee.provers.linear.completion import complete
from referee.provers.linear.model import Model
from referee.provers.linear.result import Result
from referee.provers.linear.search import Request, Search
from referee.provers.linear.squares import NotConvex, sum_of_squares

# Within bounds of this size, a diagonal that falls a little short costs the bound next to nothing.
_MODEST: Final = 10**4
_RANDOM_STARTS: Final = 8
_STEPS: Final = 12
_NEIGHBOURS: Final = 60


def search_quadratic(problem: Problem, deadline: Deadline, request: Request) -> Result:
    """It may change `problem`."""
    sign = -1 if problem.maximize else 1
    statement = statement_of(problem)
    lower, upper = box_of(statement)

    def may_fall_short(j: int) -> bool:
        is_allowed = request.goal is not None and not switches
        return is_allowed and (request.may_raise or (j in lower and j in upper))

    convex = {pair: sign * value for pair, value in statement.products.items()}
    switches = []
    if problem.has_integers() and len(problem.columns) + len(problem.rows) > quadratic.TINY:
        from referee.provers.linear.perspective import switches_of

        model = Model(problem)
        switches = switches_of(model, convex)
    for switch in switches:
        convex[switch.column, switch.column] -= switch.weight
    try:
        squares, raised = sum_of_squares(convex, may_fall_short, deadline)
    except NotConvex as failure:
        result = _local_search(problem, deadline, request)
        result.concave = [failure.direction.get(j, ZERO) for j in range(len(problem.columns))]
        return result
    for j, amount in raised.items():
        if request.may_raise and not (j in lower and j in upper and upper[j] - lower[j] < _MODEST):
            problem.products[j, j] += sign * amount
    if not switches:
        model = Model(problem)
    model.switches = switches
    try:
        model.squares, model.tangents = squares, Tangents(model.statement, squares, deadline)
    except InvalidCertificate:
        # Rounding errors outgrew the margin that was left for them.
        return _local_search(problem, deadline, request)
    return Search(problem, deadline, request, model).run()


def _local_search(problem: Problem, deadline: Deadline, request: Request) -> Result:
    """Good points, by following gradients from a few starts; or the proof that there is none."""
    model = Model(problem)
    best = None if request.hint is None else complete(problem, request.hint, deadline)
    if best is None:
        wanted = Request(lambda cost: inf if cost is None else -inf)
        found = Search(_with_cost(problem, model.cost), deadline, wanted).run()
        if found.point is None:
            return found.about(model)
        best = found.point
    with suppress(TimeLimit):
        for point in _descents(problem, model, best, deadline):
            best = min(best, point, key=model.value)
            if request.goal is None or request.goal(model.value(best)) == -inf:
                break
    return Result(model, None, best)


def _descents(
    problem: Problem, model: Model, start: list[mpq], deadline: Deadline
) -> Iterator[list[mpq]]:
    yield start
    rng = random.Random(0)
    for attempt in range(_RANDOM_STARTS + 1):
        point = start
        for step in range(_STEPS):
            slopes = model.gradient(point)
            is_jump = attempt and not step
            if is_jump:
                slopes = {j: mpq(rng.randint(-99, 99)) for j in range(model.size)}
            target = _farthest(problem, model, slopes, deadline)
            if target is None:
                break
            if not is_jump and not problem.has_integers() and not model.statement.conditions:
                target = _best_between(model, point, target)
            if not is_jump and model.value(target) >= model.value(point):
                break
            yield (point := target)
        for _ in range(_STEPS):
            if (target := _better_neighbour(problem, model, point, deadline)) is None:
                break
            yield (point := target)


def _better_neighbour(
    problem: Problem, model: Model, point: list[mpq], deadline: Deadline
) -> list[mpq] | None:
    """One or two integers moved by one. A gradient misses what their products gain."""
    slopes = model.gradient(point)

    def product(i: int, j: int) -> mpq:
        return model.sign * model.products.get((min(i, j), max(i, j)), ZERO)

    def has_room(j: int, way: int) -> bool:
        column = problem.columns[j]
        bound = column.upper if way > 0 else column.lower
        return bound is not None and way * (bound - point[j]) >= ONE

    singles = sorted(
        (way * slopes.get(j, ZERO) + product(j, j), j, way)
        for j in model.integers
        for way in (1, -1)
        if has_room(j, way)
    )[:_NEIGHBOURS]
    moves = [(change, [(j, way)]) for change, j, way in singles]
    for (one, i, up), (other, j, way) in combinations(singles, 2):
        if i != j:
            moves.append((one + other + up * way * product(i, j), [(i, up), (j, way)]))
    for _, steps in sorted(move for move in moves if move[0] < ZERO):
        deadline.check()
        moved = list(point)
        for j, way in steps:
            moved[j] += way
        if is_feasible(problem, moved, deadline):
            return moved
    return None


def _with_cost(problem: Problem, cost: Terms) -> Problem:
    linear = problem.copy()
    linear.products = {}
    for j, column in enumerate(linear.columns):
        column.cost = cost.get(j, ZERO) * (-1 if problem.maximize else 1)
    return linear


def _farthest(problem: Problem, model: Model, cost: Terms, deadline: Deadline) -> list[mpq] | None:
    """The best point by a linear cost or, where there is none, the best of some along a ray."""
    result = Search(_with_cost(problem, cost), Deadline(deadline.remaining() / 4)).run()
    if result.point is None or result.ray is None:
        return result.point
    pairs = list(zip(result.point, result.ray, strict=True))
    return min(
        ([x + 10**power * rate for x, rate in pairs] for power in range(10)), key=model.value
    )


def _best_between(model: Model, start: Sequence[mpq], end: Sequence[mpq]) -> list[mpq]:
    way = [b - a for a, b in zip(start, end, strict=True)]
    slope = value_at(model.gradient(list(start)), way)
    bend = model.sign * form_at(model.products, way)
    # A short share keeps the digits from doubling at each step.
    share = mpq(float(max(min(-slope / (2 * bend), ONE), ZERO))) if bend > ZERO else ONE
    return [a + share * rate for a, rate in zip(start, way, strict=True)]
